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

/** As in the figures, no two clusters share a colour: if there are too few, the largest have them. */
function rankClusters(clusters, k) {
  const sizes = new Int32Array(k + 1);
  for (const cluster of clusters) sizes[cluster] += 1;
  const ranked = [...sizes.keys()].slice(1).sort((a, b) => sizes[b] - sizes[a]);
  const palette = state.data.colours;
  const largest = ranked.slice(0, palette.length);
  const coloured = k <= palette.length ? largest.sort((a, b) => a - b) : largest.filter((cluster) => sizes[cluster] > 1);
  return { sizes, ranked, colours: new Map(coloured.map((cluster, at) => [cluster, palette[at]])) };
}

function useCut(nesting, k, threshold) {
  const clusters = clustersOf(nesting, k);
  const lasting = state.method.cuts.asked.find((cut) => cut.k === k && cut.threshold === threshold)?.lasting ?? null;
  const same = lasting === state.lasting && state.clusters?.every((cluster, tip) => cluster === clusters[tip]);
  Object.assign(state, { k, step: stepNearest(k), threshold, clusters, lasting }, rankClusters(clusters, k));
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

/** Whether `phylohac cut` would take this threshold for a mistake of units. */
export function isRefused(threshold) {
  const { edge, at, above } = state.method.cuts.refusals.findLast((each) => each.edge <= threshold);
  return threshold === edge ? at : above;
}

/** To the next cut up or down the tree that a threshold can give. */
export function stepThreshold(direction) {
  const { ks, thresholds } = state.method.cuts;
  const isBeyond = (k, step) => thresholds[step] !== null && Math.sign(state.k - k) === direction;
  const next = direction > 0 ? ks.findLastIndex(isBeyond) : ks.findIndex(isBeyond);
  if (next >= 0) cutAs(isRefused(thresholds[next]) ? { k: ks[next] } : { threshold: thresholds[next] });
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
