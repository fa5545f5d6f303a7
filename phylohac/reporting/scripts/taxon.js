// The card of the taxon that was found or clicked: its cluster and its nearest neighbours.

import { neighboursOf } from "./distances.js";
import { byId, counted, html, precise } from "./dom.js";
import { clusterName, clusterSwatch, follow, groupOf, pick, state } from "./state.js";

function neighbourRow([tip, distance], goTo) {
  const name = state.method.tree.names[tip];
  const button = html("button", { type: "button", class: "more typed" }, name);
  button.addEventListener("click", () => {
    goTo(name);
    byId("taxon").focus({ preventScroll: true });
  });
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, button),
    html("td", { class: "number" }, precise(distance)),
    state.clusters && html("td", { class: "number" }, clusterName(state.clusters[tip])),
  );
}

function drawTaxon(goTo) {
  const tip = state.method.tree.tipOf.get(state.current);
  byId("taxon").hidden = tip === undefined;
  if (tip === undefined) return;
  const cluster = state.clusters?.[tip];
  const inCluster = cluster && [clusterSwatch(cluster), `Cluster ${clusterName(cluster)}, of ${counted(state.sizes[cluster], "taxon", "taxa")}`];
  const facts = [inCluster, groupOf(tip)].filter(Boolean);
  const { nearest, tied } = neighboursOf(tip);
  byId("taxon-name").textContent = state.current;
  byId("taxon-facts").replaceChildren(...facts.map((fact) => html("span", { class: "typed" }, fact)));
  byId("neighbours").hidden = nearest.length === 0;
  byId("neighbour-rows").replaceChildren(...nearest.map((each) => neighbourRow(each, goTo)));
  byId("neighbours-tied").textContent = tied ? `And ${tied.toLocaleString("en")} more at ${precise(nearest.at(-1)[1])}.` : "";
}

/** `goTo(name)` picks a taxon and brings it into view. */
export function setUpTaxon(goTo) {
  byId("neighbour-distance").textContent = state.data.distanceTitle;
  follow(["cut", "search"], () => drawTaxon(goTo));
  byId("taxon-close").addEventListener("click", () => pick(null));
  addEventListener("keydown", (event) => event.key === "Escape" && pick(null));
}
