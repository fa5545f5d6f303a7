// The cut in numbers: the fields that set it, the table of clusters, and that table as a file.

import { byId, counted, html, rounded } from "./dom.js";
import { colourOf, currentK, cutAt, cutHeight, cutInto, follow, state, stepCut } from "./state.js";

const MOST_CLUSTERS_LISTED = 100;
const MOST_MEMBERS_LISTED = 8;

function clusterRow(tips, cluster) {
  const names = tips.slice(0, MOST_MEMBERS_LISTED).map((tip) => html("span", { class: "taxon" }, state.method.tree.names[tip]));
  const more = tips.length - names.length;
  const swatch = html("span", { class: "swatch", style: `background: ${colourOf(cluster)}` });
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, swatch, String(cluster)),
    html("td", { class: "number" }, tips.length.toLocaleString("en")),
    html("td", {}, names.map((name, at) => [at > 0 && ", ", name]), more > 0 && ` and ${more.toLocaleString("en")} more`),
  );
}

function drawClusterTable() {
  const members = Array.from({ length: currentK() }, () => []);
  for (const tip of state.method.cuts.order) members[state.clusters[tip] - 1].push(tip);
  const largest = [...members.keys()]
    .sort((a, b) => members[b].length - members[a].length)
    .slice(0, MOST_CLUSTERS_LISTED)
    .sort((a, b) => a - b);
  byId("cluster-rows").replaceChildren(...largest.map((at) => clusterRow(members[at], at + 1)));
  byId("cluster-count").textContent = counted(members.length, "cluster");
  byId("clusters-left-out").hidden = largest.length === members.length;
}

/** The options with which `phylohac cut` gives the same clusters. */
function cutOptions() {
  const { cuts, option } = state.method;
  const byNumber = state.threshold === null && cuts.takesK;
  return `${option} ${byNumber ? `-k ${currentK()}` : `--at ${cutHeight()}`}`.trim();
}

function cutRemark() {
  const { cuts } = state.method;
  if (state.threshold !== null) return "";
  if (state.wantedK !== null && state.wantedK !== currentK()) {
    return `No cut of this tree gives ${counted(state.wantedK, "cluster")}; this is the nearest.`;
  }
  const tied = cuts.thresholds[state.step] === null;
  return tied ? "This k falls among tied merges, so the distances alone do not settle it." : "";
}

/** The field that is being typed in is left as it is. */
function drawCutFields() {
  const { cuts } = state.method;
  const height = state.threshold ?? cuts.thresholds[state.step] ?? rounded(cutHeight());
  for (const [field, value] of [[byId("k"), currentK()], [byId("threshold"), height]]) {
    if (!field.dataset.typing) field.value = value;
  }
  byId("k").max = cuts.ks.at(-1);
  byId("cut-options").textContent = cutOptions();
  byId("cut-remark").textContent = cutRemark();
}

function onTyping(field, use) {
  field.addEventListener("input", () => {
    field.dataset.typing = "yes";
    if (field.value !== "" && !field.validity.stepMismatch && !field.validity.rangeUnderflow) {
      use(field.valueAsNumber);
    }
  });
  for (const type of ["change", "blur"]) {
    field.addEventListener(type, () => {
      delete field.dataset.typing;
      drawCutFields();
    });
  }
}

/** Python has already quoted each name as its own tables do. */
export function clustersAsFile() {
  const rows = state.method.cuts.nameCells.map((cell, tip) => `${cell}\t${state.clusters[tip]}\n`);
  return `name\tcluster\n${rows.join("")}`;
}

export function setUpClusters() {
  follow(["cut"], () => {
    if (!state.method.cuts) return;
    drawCutFields();
    drawClusterTable();
  });
  // One more or fewer must reach the next cut even where a polytomy skips some k.
  onTyping(byId("k"), (k) => {
    const isStep = Math.abs(k - currentK()) === 1 && !state.method.cuts.ks.includes(k);
    if (isStep) stepCut(k - currentK());
    else cutInto(k);
  });
  onTyping(byId("threshold"), cutAt);
}
