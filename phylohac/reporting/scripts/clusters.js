// The table of clusters, on the page and as a file.

import { byId, html } from "./dom.js";
import { colourOf, follow, groupColour, state } from "./state.js";

const MOST_CLUSTERS_LISTED = 50;
const MOST_MEMBERS_LISTED = 8;

function memberCell(tips, most) {
  const names = tips.slice(0, most).map((tip) => html("span", { class: "typed" }, state.method.tree.names[tip]));
  const cell = html("td", { tabindex: -1 }, names.map((name, at) => [at > 0 && ", ", name]));
  if (tips.length > most) {
    const more = html("button", { type: "button", class: "more" }, `and ${(tips.length - most).toLocaleString("en")} more`);
    more.addEventListener("click", () => {
      const whole = memberCell(tips, Infinity);
      cell.replaceWith(whole);
      whole.focus({ preventScroll: true });
    });
    cell.append(" ", more);
  }
  return cell;
}

/** A bar with a part for each value of the metadata among these taxa. */
function groupCell(tips) {
  const { ofTip, labels } = state.method.groups;
  const counts = new Map();
  for (const tip of tips) counts.set(ofTip[tip], (counts.get(ofTip[tip]) ?? 0) + 1);
  const parts = [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
  const title = parts.map(([group, count]) => `${labels[group] ?? "no value"}: ${count}`).join(", ");
  const bars = parts.map(([group, count]) => html("span", { style: `flex: ${count}; background: ${groupColour(group)}` }));
  return html("td", { class: "groups" }, html("div", { class: "shares", role: "img", title }, bars));
}

function clusterRow(tips, cluster) {
  const swatch = html("span", { class: "swatch unless-groups", style: `background: ${colourOf(cluster)}` });
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, swatch, String(cluster)),
    html("td", { class: "number" }, tips.length.toLocaleString("en")),
    state.byGroup && groupCell(tips),
    memberCell(tips, MOST_MEMBERS_LISTED),
  );
}

function drawClusterTable() {
  const members = Array.from({ length: state.k }, () => []);
  for (const tip of state.method.cuts.byThreshold.order) members[state.clusters[tip] - 1].push(tip);
  const largest = [...members.keys()].sort((a, b) => members[b].length - members[a].length).slice(0, MOST_CLUSTERS_LISTED);
  byId("cluster-rows").replaceChildren(...largest.map((at) => clusterRow(members[at], at + 1)));
  const leftOut = `These are the ${largest.length} largest. The download has them all.`;
  byId("clusters-left-out").textContent = largest.length < state.k ? leftOut : "";
}

/** Python has quoted the names that need it, as in its own tables. */
export function clustersAsFile() {
  const { names, nameCells } = state.data;
  const rows = state.method.tree.taxa.map((taxon, tip) => `${nameCells[taxon] ?? names[taxon]}\t${state.clusters[tip]}\n`);
  return `name\tcluster\n${rows.join("")}`;
}

export function setUpClusters() {
  follow(["cut"], () => state.clusters && drawClusterTable(), byId("clusters"));
}
