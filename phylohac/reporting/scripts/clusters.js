// The table of clusters, on the page and as a file.

import { byId, html } from "./dom.js";
import { clusterName, clusterSwatch, follow, groupColour, pick, state } from "./state.js";

const MOST_CLUSTERS_LISTED = 50;
const MOST_MEMBERS_LISTED = 8;

/** The first tips of the clusters whose members the reader has asked to see. */
const opened = new Set();

function memberName(tip) {
  const name = state.method.tree.names[tip];
  const marks = [state.matches.has(name) && "match", name === state.current && "picked"].filter(Boolean);
  return html("span", { class: ["typed", "member", ...marks].join(" ") }, name);
}

const withCommas = (items) => items.flatMap((item, at) => [at > 0 && ", ", item]);

/** Of a long list, the picked taxon and then the other matches are sure of a place. */
function listedMembers(tips) {
  if (state.printing || opened.has(tips[0])) return tips;
  const { names } = state.method.tree;
  const claim = (tip) => 2 * Number(names[tip] === state.current) + Number(state.matches.has(names[tip]));
  const listed = new Set(tips.toSorted((a, b) => claim(b) - claim(a)).slice(0, MOST_MEMBERS_LISTED));
  return tips.filter((tip) => listed.has(tip));
}

function memberCell(tips) {
  const listed = listedMembers(tips);
  const cell = html("td", { tabindex: -1 }, withCommas(listed.map(memberName)));
  if (tips.length > listed.length) {
    const more = html("button", { type: "button", class: "more" }, `and ${(tips.length - listed.length).toLocaleString("en")} more`);
    more.addEventListener("click", () => {
      opened.add(tips[0]);
      const whole = memberCell(tips);
      cell.replaceWith(whole);
      whole.focus({ preventScroll: true });
    });
    cell.append(" ", more);
  }
  return cell;
}

/** A bar with a part for each value of the metadata among these taxa. */
function groupCell(tips) {
  const { ofTip, labels, none } = state.method.groups;
  const counts = new Map();
  for (const tip of tips) counts.set(ofTip[tip], (counts.get(ofTip[tip]) ?? 0) + 1);
  const parts = [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
  const title = parts.map(([group, count]) => `${labels[group] ?? none}: ${count}`).join(", ");
  const bars = parts.map(([group, count]) => html("span", { style: `flex: ${count}; background: ${groupColour(group)}` }));
  return html("td", { class: "groups" }, html("div", { class: "shares", role: "img", title }, bars));
}

const clusterRow = (heading, tips, members, more = {}) =>
  html(
    "tr",
    more,
    html("th", { scope: "row" }, heading),
    html("td", { class: "number" }, tips.length.toLocaleString("en")),
    state.byGroup && groupCell(tips),
    members,
  );

/** On paper, where every taxon is listed, the clusters of one share a row. */
function loneRow(tips) {
  const members = tips.map((tip) => html("span", {}, memberName(tip), `\u00a0(${clusterName(state.clusters[tip])})`));
  return clusterRow("Alone", tips, html("td", {}, withCommas(members)));
}

/** The largest clusters, and that of the picked taxon however small it is. */
function drawClusterTable() {
  const members = Array.from(state.sizes, () => []);
  for (const tip of state.method.cuts.byThreshold.order) members[state.clusters[tip]].push(tip);
  const picked = state.clusters[state.method.tree.tipOf.get(state.current)];
  const isListed = (cluster, rank) => (state.printing ? state.sizes[cluster] > 1 : rank < MOST_CLUSTERS_LISTED || cluster === picked);
  const rows = state.ranked.filter(isListed).map((cluster) => {
    const [heading, tips] = [[clusterSwatch(cluster), clusterName(cluster)], members[cluster]];
    return clusterRow(heading, tips, memberCell(tips), cluster === picked ? { class: "chosen" } : {});
  });
  const lone = state.printing ? members.filter((tips) => tips.length === 1).flat() : [];
  byId("cluster-rows").replaceChildren(...rows, ...(lone.length ? [loneRow(lone)] : []));
  const also = rows.length > MOST_CLUSTERS_LISTED ? ", and that of the marked taxon" : "";
  const leftOut = `These are the ${MOST_CLUSTERS_LISTED} largest${also}. The download has them all.`;
  byId("clusters-left-out").textContent = !state.printing && rows.length < state.k ? leftOut : "";
}

/** Scroll the table to the picked taxon, and give its height there. */
function revealMember(scroller) {
  if (!state.clusters) return undefined;
  drawClusterTable();
  const height = () => scroller.querySelector(".picked").getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  scroller.scrollTop += height() - scroller.clientHeight / 2;
  return height();
}

/** Python has quoted the names that need it, as in its own tables. */
export function clustersAsFile() {
  const { names, nameCells } = state.data;
  const { clusters, lasting } = state;
  const cells = (cluster) => (lasting ? `${lasting.cells[cluster - 1]}\t${lasting.lastNumber}` : cluster);
  const rows = state.method.tree.taxa.map((taxon, tip) => `${nameCells[taxon] ?? names[taxon]}\t${cells(clusters[tip])}\n`);
  return `name\tcluster${lasting ? "\tlast_number" : ""}\n${rows.join("")}`;
}

export function setUpClusters() {
  const scroller = byId("clusters").parentElement;
  follow(["cut", "search"], () => state.clusters && drawClusterTable(), byId("clusters"));
  scroller.addEventListener("click", ({ target }) => target.matches(".member") && pick(target.textContent));
  return { element: scroller, reveal: () => revealMember(scroller) };
}
