// The parts that every picture of a tree shares: branches and strips of cluster colour.

import { clamp, INK, pixel, Strokes, svg } from "./dom.js";
import { nearest } from "./pointer.js";
import { state, tipColour } from "./state.js";

export const inView = (tree, node, frame) =>
  tree.first[node] < frame.stop && tree.first[node] + tree.size[node] > frame.first;

/** Each node's colour: that of the cluster or group that holds all of its tips, if one does. */
export function nodeColours(tree) {
  const ofTip = state.byGroup ? state.method.groups.ofTip : state.clusters;
  if (!ofTip) return () => INK;
  const runs = new Int32Array(tree.tips.length);
  for (let row = 1; row < runs.length; row += 1) {
    runs[row] = runs[row - 1] + Number(ofTip[tree.tips[row]] !== ofTip[tree.tips[row - 1]]);
  }
  return (node) => {
    const first = tree.first[node];
    return runs[first] === runs[first + tree.size[node] - 1] ? tipColour(tree.tips[first]) : INK;
  };
}

/** Horizontal strokes, of which those that overlap in one colour at one height are drawn as one. */
class Stems extends Map {
  add(y, from, to, colour) {
    const others = this.get(y) ?? this.set(y, []).get(y);
    const [left, right] = from < to ? [from, to] : [to, from];
    const met = others.find((other) => other.colour === colour && other.left <= right && left <= other.right);
    if (met) [met.left, met.right] = [Math.min(met.left, left), Math.max(met.right, right)];
    else others.push({ left, right, colour });
  }

  drawIn(strokes) {
    for (const [y, stems] of this) {
      for (const { left, right, colour } of stems) strokes.add(colour, `M${left} ${y}H${right}`);
    }
  }
}

/**
 * `x` turns a layout's x, which runs from 0 at the root to 1, into pixels. Where rows are close,
 * lines keep to whole pixels, so that a large tree takes few more strokes than it has pixel rows.
 */
export function branches(tree, frame, x, colourOfNode = () => INK) {
  const [strokes, stems, dense] = [new Strokes(), new Stems(), frame.pitch < 2];
  const snap = dense ? (at) => Math.floor(at) + 0.5 : pixel;
  const y = (node) => snap(clamp(frame.y(tree.y[node]), -9, frame.height + 9));
  tree.parent.forEach((parent, node) => {
    if (!inView(tree, node, frame)) return;
    const [here, colour] = [snap(x(tree.x[node])), colourOfNode(node)];
    const [top, bottom] = [y(tree.top[node]), y(tree.bottom[node])];
    if (parent >= 0) stems.add(y(node), snap(x(tree.x[parent])), here, colour);
    if (top < bottom) strokes.add(colour, `M${here} ${top}V${bottom}`);
  });
  stems.drawIn(strokes);
  const width = clamp(frame.pitch / 8, 1, 1.8);
  const crisp = frame.pitch < 4 ? { "shape-rendering": "crispEdges" } : {};
  return strokes.lines(width, { "stroke-linecap": "square", class: "branches", ...crisp });
}

/** The rows in view, each with its top and bottom. Of rows that share a pixel, one stands for all. */
export function sampledRows(frame) {
  const stride = Math.max(1, Math.floor(1 / frame.pitch));
  const count = Math.ceil((frame.stop - frame.first) / stride);
  return Array.from({ length: count }, (_, at) => {
    const row = frame.first + at * stride;
    return { row, top: frame.y(row - 0.5), bottom: frame.y(Math.min(row + stride, frame.stop) - 0.5) };
  });
}

/** The node whose branch or fork is under the pointer, or -1. */
export function nodeAt(tree, frame, x, px, py) {
  const outside = (at, a, b) => Math.max(Math.min(a, b) - at, at - Math.max(a, b), 0);
  const distance = (node) => {
    const [here, y] = [x(tree.x[node]), frame.y(tree.y[node])];
    const stem = Math.hypot(outside(px, x(tree.x.at(tree.parent[node])), here), py - y);
    const ends = [tree.top[node], tree.bottom[node]].map((end) => frame.y(tree.y[end]));
    return Math.min(stem + 1, Math.hypot(px - here, outside(py, ...ends)));
  };
  return nearest(tree.parent.length, distance, 9);
}

/** The stretches of rows in view that are of one cluster, with their top and bottom in pixels. */
export function clusterRuns(tree, frame) {
  const runs = [];
  for (const { row, top, bottom } of state.clusters ? sampledRows(frame) : []) {
    const cluster = state.clusters[tree.tips[row]];
    if (runs.at(-1)?.cluster !== cluster) runs.push({ cluster, top: Math.max(frame.head, top) });
    runs.at(-1).bottom = Math.min(frame.height, bottom);
  }
  return runs;
}

export function clusterStrip(runs, x, width) {
  const strokes = new Strokes();
  for (const [at, { cluster, top, bottom }] of runs.entries()) {
    const gap = Math.min(1.5, (bottom - top) / 8);
    const colour = state.byGroup ? state.data.greys[at % 2] : (state.colours.get(cluster) ?? state.data.smallGreys[at % 2]);
    strokes.add(colour, `M${pixel(x)} ${(top + gap).toFixed(2)}V${(bottom - gap).toFixed(2)}`);
  }
  return strokes.lines(width);
}

/** A white band under a heading, which hides the rows that have scrolled behind it. */
export const headBand = (frame) =>
  svg("rect", { width: frame.width, height: frame.head - 1, fill: "white" });
