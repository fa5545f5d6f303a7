// The cut. It is looked up in Python's tables, which give every cut of a tree in one pass.

import { clamp } from "./dom.js";
import { nearest } from "./pointer.js";
import { changed, state } from "./state.js";

function stepNearest(k) {
  const { ks } = state.method.cuts;
  return nearest(ks.length, (step) => Math.abs(ks[step] - k));
}

function clustersOf({ order, joins, leadsFrom }, k) {
  const clusters = new Int32Array(order.length);
  let count = 0;
  order.forEach((tip, taxon) => {
    clusters[tip] = leadsFrom[taxon] <= k ? (count += 1) : clusters[order[joins[taxon]]];
  });
  return clusters;
}

function useCut(nesting, k, threshold) {
  const clusters = clustersOf(nesting, k);
  const same = state.clusters?.every((cluster, tip) => cluster === clusters[tip]);
  Object.assign(state, { k, step: stepNearest(k), threshold, clusters });
  changed(same ? "threshold" : "cut");
}

function lookUp({ k, threshold = null }) {
  const { ks, thresholds, byNumber, byThreshold, widening } = state.method.cuts;
  if (threshold !== null) {
    const limit = threshold * widening[0] + widening[1];
    useCut(byThreshold, byThreshold.ks[byThreshold.heights.findIndex((height) => height <= limit)], threshold);
  } else if (byNumber) {
    useCut(byNumber, ks[stepNearest(k)], null);
  } else {
    lookUp({ threshold: thresholds[stepNearest(k)] });
  }
}

/** Cut into `k` clusters or at a `threshold`. The wish carries over to the other methods. */
export function cutAs(wanted) {
  state.wanted = { threshold: null, ...wanted };
  lookUp(state.wanted);
}

export function stepCut(steps) {
  const { ks } = state.method.cuts;
  cutAs({ k: ks[clamp(state.step + steps, 0, ks.length - 1)] });
}

/** The distance at which the cut is drawn. Among tied merges that is their own. */
export function cutHeight() {
  const { thresholds, heights } = state.method.cuts;
  return state.threshold ?? thresholds[state.step] ?? heights[state.step];
}

/** Until the reader moves it, the cut is the one in the command, or else the recommended one. */
export function cutAfresh() {
  const [{ cuts }, opening] = [state.method, state.data.methods[0].cuts];
  state.clusters = null;
  state.wanted ??= opening?.asked[0];
  if (cuts) lookUp(state.wanted ?? { k: cuts.recommended ?? opening?.recommended ?? 2 });
}

export function describeSlider(slider) {
  slider.setAttribute("aria-valuemax", state.method.cuts.ks.at(-1));
  slider.setAttribute("aria-valuenow", state.k);
}
