// What the reader has chosen, and the views that follow it.

import { html } from "./dom.js";

export const state = {
  data: null,
  method: null,
  /** The cut: its number of clusters, its place in `method.cuts`, and any threshold that set it. */
  k: 1,
  step: 0,
  threshold: null,
  /** The k or threshold that the reader asked for. */
  wanted: null,
  /** Each tip's cluster, from 1. */
  clusters: null,
  /** If the cut is one that --previous named: the clusters' `names`, their `cells` in a file, and the `lastNumber`. */
  lasting: null,
  /** Each cluster's number of taxa, the clusters from the largest down, and the colours of the largest. */
  sizes: null,
  ranked: [],
  colours: new Map(),
  /** The names that match the search, and the taxon that was found or clicked. */
  matches: new Set(),
  current: null,
  /** Colour has one meaning at a time: the metadata if this is set, or else the clusters. */
  byGroup: false,
  printing: false,
};

const PAUSE_IN_MILLISECONDS = 200;

const views = [];
const stale = new Set();

/**
 * Draw a view again whenever one of its topics changes: the cut, the search, the heat map's pair,
 * or a threshold that leaves the clusters as they were. A costly view names its element, and while
 * that is out of sight it waits for a pause, so that a drag stays smooth.
 */
export function follow(topics, draw, element) {
  const view = { topics, draw, visible: true, timer: 0 };
  views.push(view);
  if (element) new IntersectionObserver((entries) => (view.visible = entries.at(-1).isIntersecting)).observe(element);
}

export function drawStale() {
  const due = [...stale];
  stale.clear();
  due.forEach((draw) => draw());
}

export function drawSoon(draw) {
  if (stale.size === 0) requestAnimationFrame(drawStale);
  stale.add(draw);
}

/** A change of layout concerns every view. */
export function changed(topic) {
  for (const view of views.filter(({ topics }) => topic === "layout" || topics.includes(topic))) {
    clearTimeout(view.timer);
    if (topic === "layout" || view.visible) drawSoon(view.draw);
    else view.timer = setTimeout(() => drawSoon(view.draw), PAUSE_IN_MILLISECONDS);
  }
}

export function pick(name) {
  state.current = name;
  changed("search");
}

export const clusterName = (cluster) => state.lasting?.names[cluster - 1] ?? String(cluster);
const colourOf = (cluster) => state.colours.get(cluster) ?? state.data.neutralColour;
export const clusterSwatch = (cluster) =>
  html("span", { class: "swatch unless-groups", style: `background: ${colourOf(cluster)}` });
export const groupColour = (group) => state.method.groups.colours[group] ?? state.data.neutralColour;
export const tipColour = (tip) =>
  state.byGroup ? groupColour(state.method.groups.ofTip[tip]) : colourOf(state.clusters[tip]);

/** A taxon's metadata, in words. */
export function groupOf(tip) {
  const { groups } = state.method;
  return groups && `${groups.title}: ${groups.labels[groups.ofTip[tip]] ?? groups.none}`;
}

/** The lines of a taxon's tooltip. */
export const describeTaxon = (tip) =>
  [state.method.tree.names[tip], state.clusters && `Cluster: ${clusterName(state.clusters[tip])}`, groupOf(tip)];
