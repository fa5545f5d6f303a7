// The names beside a picture's rows: shortened to fit, thinned, and marked when they are sought.

import { HIGHLIGHT, INK, MARK, pixel, Strokes, squeezed, svg, textWidth, widest } from "./dom.js";
import { nearest } from "./pointer.js";
import { NAME_PITCH } from "./rows.js";
import { state } from "./state.js";

/** A label for each taxon. Python made sets of ever shorter ones, with no two alike in a set. */
export function labelsWithin(room) {
  const sets = [state.data.names, ...state.data.shortNames];
  return sets.find((labels) => widest(labels) <= room) ?? sets.at(-1);
}

export const roomForNames = (most) => Math.min(widest(labelsWithin(most)), most);

const isInSight = (frame, row) => frame.y(row) >= frame.head && frame.y(row) <= frame.height;

/** Where names are thinned, the `picked` one takes the place of those that it would cover. */
function namedRows(tree, frame, picked) {
  const own = tree.y[tree.tipOf.get(picked)];
  const isClear = (row) => Math.abs(row - own) * frame.pitch >= NAME_PITCH;
  const rows = own === undefined || frame.every === 1 ? frame.named : [...frame.named.filter(isClear), own];
  return rows.filter((row) => isInSight(frame, row));
}

/** The tip whose printed name is at this height, which a thinned name spreads over several rows. */
export function tipNamedAt(tree, frame, y, picked = state.current) {
  const rows = namedRows(tree, frame, picked);
  return tree.tips[rows[nearest(rows.length, (at) => Math.abs(frame.y(rows[at]) - y), NAME_PITCH + 1)]];
}

/** A tick for each match, since most have no printed name. */
function matchTicks(tree, frame, x) {
  const heights = new Set();
  for (const name of frame.every > 1 ? state.matches : []) {
    const row = tree.y[tree.tipOf.get(name)];
    if (isInSight(frame, row)) heights.add(Math.round(frame.y(row)));
  }
  const ticks = new Strokes();
  for (const y of heights) ticks.add(MARK, `M${pixel(x - 2)} ${y}h4`);
  return ticks.lines(3, { class: "match-ticks" });
}

/** The names in view. They begin at `x`, or with `backward` they end there. */
export function tipNames(tree, frame, x, room, { backward = false, picked = state.current } = {}) {
  const labels = labelsWithin(room);
  const names = namedRows(tree, frame, picked).flatMap((row) => {
    const tip = tree.tips[row];
    const [name, text, y] = [tree.names[tip], labels[tree.taxa[tip]], frame.y(row)];
    const element = squeezed(text, x, y, room, { class: "name", "text-anchor": backward ? "end" : "start" });
    if (name !== picked && !state.matches.has(name)) return element;
    const width = Math.min(textWidth(text), room) + 6;
    const box = { x: x - (backward ? width - 3 : 3), y: y - 7.5, width, height: 15, rx: 3 };
    const ring = name === picked ? { stroke: INK, class: "match picked" } : { class: "match" };
    return [svg("rect", { ...box, ...ring, fill: HIGHLIGHT }), element];
  });
  return [...names, ...matchTicks(tree, frame, x + (backward ? 4 : -4))];
}
