// What the reader has chosen, and the views that follow it. Cuts are looked up in Python's tables.

import { clamp } from "./dom.js";
import { nearest } from "./pointer.js";

export const state = {
  data: null,
  method: null,
  /** The place of the cut in `method.cuts`, and the threshold if one was given. */
  step: 0,
  threshold: null,
  /** The k that the reader asked for, which carries over to other methods. */
  wantedK: null,
  /** Each tip's cluster, from 1. */
  clusters: null,
  /** The names that match the search, and the one that is in view. */
  matches: new Set(),
  current: null,
  printing: false,
};

const views = [];
const stale = new Set();

/**
 * Draw a view again whenever one of its topics changes: cut or search. A costly view names its
 * element, and then waits until that is on the screen.
 */
export function follow(topics, draw, element) {
  const view = { topics, draw, visible: true };
  views.push(view);
  if (!element) return;
  new IntersectionObserver((entries) => {
    view.visible = entries.at(-1).isIntersecting;
    if (view.visible) drawSoon(draw);
  }, { rootMargin: "100px" }).observe(element);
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
  for (const { topics, draw, visible } of views) {
    if (topic === "layout" || (visible && topics.includes(topic))) drawSoon(draw);
  }
}

export const colourOf = (cluster) => state.data.colours[(cluster - 1) % state.data.colours.length];
export const currentK = () => state.method.cuts.ks[state.step];

/** The distance at which the cut is drawn. Among tied merges that is their own. */
export function cutHeight() {
  const { thresholds, heights } = state.method.cuts;
  return state.threshold ?? thresholds[state.step] ?? heights[state.step];
}

function useCut(step, threshold) {
  const { ks, order, joins, leadsFrom } = state.method.cuts;
  const clusters = new Int32Array(order.length);
  let count = 0;
  order.forEach((tip, taxon) => {
    clusters[tip] = leadsFrom[taxon] <= ks[step] ? (count += 1) : clusters[order[joins[taxon]]];
  });
  Object.assign(state, { step, threshold, clusters });
  changed("cut");
}

function stepNearest(k) {
  const { ks } = state.method.cuts;
  return nearest(ks.length, (step) => Math.abs(ks[step] - k));
}

export function cutInto(k) {
  state.wantedK = k;
  useCut(stepNearest(k), null);
}

export function cutAt(threshold) {
  useCut(state.method.cuts.heights.findIndex((height) => height <= threshold), threshold);
  state.wantedK = currentK();
}

export function stepCut(steps) {
  const { ks } = state.method.cuts;
  cutInto(ks[clamp(state.step + steps, 0, ks.length - 1)]);
}

export function chooseMethod(index) {
  state.method = state.data.methods[index];
  state.clusters = null;
  if (state.method.cuts) useCut(stepNearest(state.wantedK ?? state.method.cuts.firstK), null);
  changed("layout");
}

export function describeSlider(slider) {
  slider.setAttribute("aria-valuemax", state.method.cuts.ks.at(-1));
  slider.setAttribute("aria-valuenow", currentK());
}
