// The cut in numbers: the fields and buttons that set it.

import { cutAs, cutHeight, stepCut } from "./cut.js";
import { byId, counted, html, rounded } from "./dom.js";
import { follow, state } from "./state.js";

let presetsOf = null;

const isTied = () => state.threshold === null && state.method.cuts.thresholds[state.step] === null;

function cutRemark() {
  const { k, threshold } = state.wanted ?? {};
  if (threshold === null && k !== state.k) {
    return `No cut of this tree gives ${counted(k, "cluster")}. This is the nearest.`;
  }
  return isTied() ? "This k falls among tied merges, so the distances alone do not settle it." : "";
}

/** The cuts in the command and the recommended one, each as a button's text and its cut. */
function presets() {
  const { asked, recommended } = state.method.cuts;
  const text = ({ k, threshold }) => (threshold === null ? `k = ${k}` : `At ${threshold}: ${counted(k, "cluster")}`);
  const elbow = recommended ? [[`Largest jump: k = ${recommended}`, { k: recommended, threshold: null }]] : [];
  return [...asked.map((cut) => [text(cut), cut]), ...elbow];
}

/** The buttons last as long as the method does, so that one keeps the focus when pressed. */
function drawPresets() {
  presetsOf = state.method;
  byId("presets").replaceChildren(...presets().map(([text, cut]) => {
    const button = html("button", { type: "button" }, text);
    button.addEventListener("click", () => cutAs(cut));
    return button;
  }));
}

/** The field that is being typed in is left as it is. */
function drawCutFields() {
  const { cuts, option } = state.method;
  const height = isTied() ? rounded(cutHeight()) : cutHeight();
  for (const [field, value] of [[byId("k"), state.k], [byId("threshold"), height]]) {
    if (!field.dataset.typing) field.value = value;
  }
  byId("cluster-count").textContent = counted(state.k, "cluster");
  byId("k").max = cuts.ks.at(-1);
  byId("cut-options").textContent = `${option} ${state.threshold === null ? `-k ${state.k}` : `--at ${state.threshold}`}`.trim();
  byId("cut-remark").textContent = cutRemark();
  if (presetsOf !== state.method) drawPresets();
  presets().forEach(([, { k, threshold }], at) => {
    byId("presets").children[at].setAttribute("aria-pressed", k === state.k && threshold === state.threshold);
  });
}

function onTyping(field, use) {
  field.addEventListener("input", (event) => {
    field.dataset.typing = "yes";
    if (field.value !== "" && !field.validity.stepMismatch && !field.validity.rangeUnderflow) {
      use(field.valueAsNumber, event);
    }
  });
  for (const type of ["change", "blur"]) {
    field.addEventListener(type, () => {
      delete field.dataset.typing;
      drawCutFields();
    });
  }
}

export function setUpFields() {
  follow(["cut", "threshold"], () => state.clusters && drawCutFields());
  // The field's arrows, which type nothing, must reach the next cut even where a tie skips some k.
  onTyping(byId("k"), (k, { inputType }) => {
    if (!inputType && Math.abs(k - state.k) === 1) stepCut(k - state.k);
    else cutAs({ k });
  });
  onTyping(byId("threshold"), (threshold) => cutAs({ threshold }));
}
