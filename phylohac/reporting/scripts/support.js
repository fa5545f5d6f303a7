// The support of a tree's branches: a number where one fits, and a dot for a strong value elsewhere.

import { inView } from "./branches.js";
import { INK, label, MUTED, pixel, Strokes } from "./dom.js";

// The caption in page.html gives these limits.
const STRONG = 95;
const FAIR = 70;
const LOWEST_CLADE_MARKED = 12;

/** `x` is as for `branches`, and may run from right to left. */
export function supportMarks(tree, frame, x) {
  const [numbers, rings, holes] = [[], new Strokes(), new Strokes()];
  for (const [node, text] of Object.entries(tree.support)) {
    if (!inView(tree, node, frame) || tree.size[node] * frame.pitch < LOWEST_CLADE_MARKED) continue;
    const [here, start, y] = [x(tree.x[node]), x(tree.x[tree.parent[node]]), frame.y(tree.y[node])];
    const outward = Math.sign(here - start);
    if (frame.every === 1 && Math.abs(here - start) > 6.4 * text.length + 3) {
      const style = { "text-anchor": outward > 0 ? "end" : "start", fill: MUTED, "font-size": 10, class: "support" };
      numbers.push(label(text, here - 3 * outward, y - 7, style));
    } else if (Number(text) >= FAIR) {
      const dot = `M${pixel((here + start) / 2)} ${pixel(y)}h0`;
      rings.add(INK, dot);
      if (Number(text) < STRONG) holes.add("white", dot);
    }
  }
  const round = { "stroke-linecap": "round" };
  return [...numbers, ...rings.lines(6, { ...round, class: "support-dots" }), ...holes.lines(3.6, round)];
}
