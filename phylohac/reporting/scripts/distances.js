// What the page knows of the distances: each taxon's neighbours, and the value of a pair.

import { precise } from "./dom.js";
import { state } from "./state.js";

const LEVELS = 255;

/** A file of trees has no distances but the paths in them. Parents come after their children. */
function pathsFrom(tree, tip) {
  const paths = new Float64Array(tree.parent.length).fill(NaN);
  paths[tip] = 0;
  for (let node = tip; tree.parent[node] >= 0; node = tree.parent[node]) {
    paths[tree.parent[node]] = paths[node] + tree.length[node];
  }
  for (let node = paths.length - 2; node >= 0; node -= 1) {
    if (Number.isNaN(paths[node])) paths[node] = paths[tree.parent[node]] + tree.length[node];
  }
  return paths;
}

function neighboursInTree(tip) {
  const { tree, cuts } = state.method;
  if (!cuts) return { nearest: [], tied: 0 };
  const paths = pathsFrom(tree, tip);
  const others = cuts.byThreshold.order
    .filter((other) => other !== tip)
    .map((other) => [other, Number(paths[other].toPrecision(5))])
    .sort((a, b) => a[1] - b[1]);
  const listed = others.splice(0, state.data.mostNeighbours);
  return { nearest: listed, tied: others.filter(([, path]) => path === listed.at(-1)[1]).length };
}

/** The `nearest` tips with their distances, and how many more are `tied` with the last. */
export function neighboursOf(tip) {
  if (!state.data.neighbours) return neighboursInTree(tip);
  const { taxa, distances, tied } = state.data.neighbours;
  const count = taxa.length / tied.length;
  const places = Array.from({ length: count }, (_, at) => tip * count + at);
  return { nearest: places.map((at) => [taxa[at], distances[at]]), tied: tied[tip] };
}

/** A cell of the heat map, as a share of the largest. */
export function cellShare(heat, row, column) {
  heat.bytes ??= atob(heat.levels);
  const [low, high] = row < column ? [row, column] : [column, row];
  return (heat.bytes.charCodeAt((high * (high + 1)) / 2 + low) / LEVELS) ** 2;
}

/** A large page holds only the distances to neighbours, and the heat map's means. */
export function describePair(from, to) {
  const [{ distances, distanceTitle }, { heat, tree }] = [state.data, state.method];
  const listed = (tip, other) => neighboursOf(tip).nearest.find(([each]) => each === other)?.[1];
  const exact = from === to ? 0 : (distances?.[from][to] ?? listed(from, to) ?? listed(to, from));
  if (exact !== undefined) return `${distanceTitle}: ${precise(exact)}`;
  const cell = [from, to].map((tip) => Math.floor((tree.y[tip] * heat.side) / tree.names.length));
  const mean = Number((cellShare(heat, ...cell) * heat.largest).toPrecision(2));
  return `${distanceTitle}: about ${mean}, the mean of its block`;
}
