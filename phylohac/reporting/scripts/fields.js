// The cut in numbers: the fields and buttons that set it, and what there is to say about it.

import { cutAs, cutHeight, isRefused, stepCut, stepThreshold } from "./cut.js";
import { byId, counted, html, rounded } from "./dom.js";
import { follow, state } from "./state.js";

let presetsOf = null;
/** The `field` being typed in, the cut from `before`, the one now `wanted`, and any `complaint`. */
let typing = null;

const isTied = () => state.threshold === null && state.method.cuts.thresholds[state.step] === null;

function wrongUnits(threshold) {
  const { title, heights } = state.method.cuts;
  return `phylohac cut refuses ${threshold}, which looks like a number in other units. ${title} runs from 0 to ${rounded(heights[0])}.`;
}

function readK(text) {
  const k = /^\d+(,\d{3})*$/.test(text) ? Number(text.replaceAll(",", "")) : 0;
  return k ? { cut: { k } } : { complaint: "The number of clusters is a whole number, from 1." };
}

/** A comma may be the decimal mark. */
function readThreshold(text) {
  const decimal = text.replace(",", ".");
  const threshold = /^[\d.]+(e[-+]?\d+)?$/i.test(decimal) ? Number(decimal) : NaN;
  if (/^[1-9]\d{0,2},\d{3}$/.test(text)) return { complaint: `Type ${text.replace(",", "")} or ${decimal}: ${text} could be either.` };
  if (!Number.isFinite(threshold)) return { complaint: "A threshold is a distance of 0 or more, such as 5 or 0.15." };
  return isRefused(threshold) ? { complaint: wrongUnits(threshold) } : { cut: { threshold } };
}

function cutRemark() {
  const { k, threshold } = state.wanted ?? {};
  if (typing?.complaint) return `${typing.complaint} The cut is as it was.`;
  if (threshold === null && k !== state.k) {
    return `No cut of this tree gives ${counted(k, "cluster")}. This is the nearest.`;
  }
  if (threshold && isRefused(threshold)) return wrongUnits(threshold);
  if (state.method.cuts.naming && !state.lasting) return "These numbers are not the lasting names: only the cuts that were asked for have those.";
  return isTied() ? "This k falls among tied merges, so the distances alone do not settle it." : "";
}

const isShown = ({ k, threshold }) => k === state.k && threshold === state.threshold;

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

/** What was typed stays until something else moves the cut. */
function drawCutFields() {
  if (typing?.wanted !== state.wanted || presetsOf !== state.method) typing = null;
  const height = isTied() ? rounded(cutHeight()) : cutHeight();
  for (const [field, value] of [[byId("k"), state.k], [byId("threshold"), height]]) {
    if (typing?.field !== field) field.value = value;
    field.setAttribute("aria-valuenow", value);
    field.setAttribute("aria-invalid", typing?.field === field && Boolean(typing.complaint));
  }
  if (presetsOf !== state.method) drawPresets();
  presets().forEach(([, cut], at) => byId("presets").children[at].setAttribute("aria-pressed", isShown(cut)));
  drawStatements();
}

/** Each of these holds only for the cut that is shown. */
function drawStatements() {
  const { cuts, option } = state.method;
  byId("cluster-count").textContent = counted(state.k, "cluster");
  byId("cut-remark").textContent = cutRemark();
  byId("cut-command").hidden = state.threshold !== null && isRefused(state.threshold);
  const cut = state.threshold === null ? `-k ${state.k}` : `--at ${state.threshold}`;
  byId("cut-options").textContent = `${option} ${state.lasting ? cuts.naming : cut}`.trim();
  const notes = cuts.asked.find(isShown)?.notes ?? [];
  byId("cut-notes").hidden = notes.length === 0;
  byId("cut-notes").replaceChildren(...notes.map((text) => html("li", {}, text)));
}

/** These are text fields, since a number field drops a comma and follows the wheel. */
function setUpField(field, read, stepBy) {
  field.addEventListener("input", () => {
    const before = typing?.field === field ? typing.before : (state.wanted ?? { k: state.k });
    const { cut = before, complaint } = field.value.trim() ? read(field.value.trim()) : {};
    cutAs(cut);
    typing = { field, before, complaint, wanted: state.wanted };
  });
  for (const type of ["change", "blur"]) {
    field.addEventListener(type, () => {
      if (!typing?.complaint) typing = null;
      if (state.clusters) drawCutFields();
    });
  }
  field.addEventListener("keydown", (event) => {
    const steps = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!steps) return;
    event.preventDefault();
    stepBy(steps);
  });
  for (const button of field.parentElement.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => stepBy(Number(button.dataset.step)));
  }
}

export function setUpFields() {
  follow(["cut", "threshold"], () => state.clusters && drawCutFields());
  setUpField(byId("k"), readK, stepCut);
  setUpField(byId("threshold"), readThreshold, stepThreshold);
}
