// The parts that every picture of a tree shares: branches, names and strips of cluster colour.

import { clamp, fitted, HIGHLIGHT, INK, label, pixel, Strokes, svg, textWidth } from "./dom.js";
import { colourOf, state, tipColour } from "./state.js";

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

/** `x` turns a layout's x, which runs from 0 at the root to 1, into pixels. */
export function branches(tree, frame, x, colour = () => INK) {
  const strokes = new Strokes();
  const y = (node) => pixel(clamp(frame.y(tree.y[node]), -9, frame.height + 9));
  tree.parent.forEach((parent, node) => {
    if (!inView(tree, node, frame)) return;
    const here = pixel(x(tree.x[node]));
    const stem = parent < 0 ? "" : `M${pixel(x(tree.x[parent]))} ${y(node)}H${here}`;
    const fork = tree.top[node] === node ? "" : `M${here} ${y(tree.top[node])}V${y(tree.bottom[node])}`;
    strokes.add(colour(node), stem + fork);
  });
  const width = clamp(frame.pitch / 8, 1, 1.8);
  const crisp = frame.pitch < 4 ? { "shape-rendering": "crispEdges" } : {};
  return strokes.lines(width, { "stroke-linecap": "square", class: "branches", ...crisp });
}

/** The names in view. `x(row)` is where one begins, or with `backward` where it ends. */
export function tipNames(tree, frame, x, room, backward = false) {
  return frame.named.map((row) => {
    const name = tree.names[tree.tips[row]];
    const [text, y] = [fitted(name, room), frame.y(row)];
    const element = label(text, x(row), y, backward ? { "text-anchor": "end" } : {});
    element.classList.add("name");
    if (!state.matches.has(name)) return element;
    const width = textWidth(text) + 6;
    const box = { x: x(row) - (backward ? width - 3 : 3), y: y - 7.5, width, height: 15, rx: 3 };
    const ring = name === state.current ? { stroke: INK } : {};
    return [svg("rect", { ...box, ...ring, fill: HIGHLIGHT, class: "match" }), element];
  });
}

/** The stretches of rows in view that are of one cluster, with their top and bottom in pixels. */
export function clusterRuns(tree, frame) {
  const runs = [];
  for (let row = frame.first; state.clusters && row < frame.stop; row += 1) {
    const cluster = state.clusters[tree.tips[row]];
    if (runs.at(-1)?.cluster !== cluster) {
      runs.push({ cluster, top: Math.max(frame.head, frame.y(row - 0.5)) });
    }
    runs.at(-1).bottom = Math.min(frame.height, frame.y(row + 0.5));
  }
  return runs;
}

export function clusterStrip(runs, x, width) {
  const strokes = new Strokes();
  for (const [at, { cluster, top, bottom }] of runs.entries()) {
    const gap = Math.min(1.5, (bottom - top) / 8);
    const colour = state.byGroup ? state.data.greys[at % 2] : colourOf(cluster);
    strokes.add(colour, `M${pixel(x)} ${(top + gap).toFixed(2)}V${(bottom - gap).toFixed(2)}`);
  }
  return strokes.lines(width);
}

/** A white band under a heading, which hides the rows that have scrolled behind it. */
export const headBand = (frame) =>
  svg("rect", { width: frame.width, height: frame.head - 1, fill: "white" });
