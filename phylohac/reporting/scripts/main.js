// Unpack the data, and connect the controls to the views.

import { clustersAsFile, setUpClusters } from "./clusters.js";
import { cutAfresh } from "./cut.js";
import { byId, download } from "./dom.js";
import { setUpElbow } from "./elbow.js";
import { setUpFields } from "./fields.js";
import { setUpHeatmap } from "./heatmap.js";
import { setUpPcoa } from "./pcoa.js";
import { goToTaxon, revealIn } from "./reveal.js";
import { setUpSearch } from "./search.js";
import { changed, drawStale, state } from "./state.js";
import { setUpTanglegram } from "./tanglegram.js";
import { setUpTaxon } from "./taxon.js";
import { setUpTree, treeAsFile } from "./tree.js";
import { unpack } from "./unpack.js";

const FILES = {
  clusters: ["-clusters.tsv", "text/tab-separated-values", clustersAsFile],
  newick: [".nwk", "text/plain", () => state.method.newick],
  phyloxml: [".xml", "application/xml", () => state.method.phyloxml],
  picture: [".svg", "image/svg+xml", treeAsFile],
};

function setUpDownloads() {
  for (const button of document.querySelectorAll("[data-file]")) {
    const [ending, type, contents] = FILES[button.dataset.file];
    button.addEventListener("click", () => download(state.method.stem + ending, type, contents()));
  }
}

/** Python wrote a copy of some text and tables for each method; one of each is shown. */
function showMethod() {
  const index = byId("method").selectedIndex;
  state.method = state.data.methods[index];
  cutAfresh();
  changed("layout");
  for (const part of document.querySelectorAll("[data-method]")) {
    part.hidden = Number(part.dataset.method) !== index;
  }
  document.querySelectorAll("#methods tbody tr").forEach((row, at) => row.classList.toggle("chosen", at === index));
  document.body.classList.toggle("uncut", !state.method.cuts);
}

function setUpMethods(findAgain) {
  const menu = byId("method");
  menu.addEventListener("change", () => {
    showMethod();
    drawStale();
    findAgain();
  });
  for (const button of document.querySelectorAll("#methods button")) {
    button.addEventListener("click", () => {
      menu.selectedIndex = button.closest("tr").sectionRowIndex;
      menu.dispatchEvent(new Event("change"));
    });
  }
}

function setUpColours() {
  const menu = byId("colours");
  const recolour = () => {
    state.byGroup = menu.value === "groups";
    document.body.classList.toggle("by-group", state.byGroup);
    changed("layout");
  };
  menu.addEventListener("change", recolour);
  recolour();
}

function setUpLayout() {
  let width = document.body.clientWidth;
  new ResizeObserver(() => {
    if (width !== document.body.clientWidth) changed("layout");
    width = document.body.clientWidth;
  }).observe(document.body);
  for (const [type, printing] of [["beforeprint", true], ["afterprint", false]]) {
    addEventListener(type, () => {
      state.printing = printing;
      if (printing) for (const id of ["notes", "more-verdicts"]) byId(id)?.setAttribute("open", "");
      changed("layout");
      drawStale();
    });
  }
}

state.data = await unpack(byId("data").textContent);
const pictures = [
  setUpTree(),
  setUpClusters(),
  ...(byId("tanglegram") ? [setUpTanglegram()] : []),
  ...(state.data.pcoa ? [setUpHeatmap(), setUpPcoa()] : []),
];
setUpElbow();
setUpFields();
setUpTaxon((name) => goToTaxon(pictures, name));
const searchAgain = setUpSearch((name) => goToTaxon(pictures, name));
setUpMethods(() => {
  searchAgain();
  if (state.method.tree.tipOf.has(state.current)) revealIn(pictures);
});
if (byId("colours")) setUpColours();
setUpDownloads();
setUpLayout();
showMethod();
drawStale();
document.body.classList.add("ready");
