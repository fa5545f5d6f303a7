// Merge distance against the number of clusters, with a marker that sets the cut.

import { cutAs, describeSlider, stepCut } from "./cut.js";
import { byId, FAINT, INK, label, line, MUTED, picture, pixel, rounded, svg, textWidth } from "./dom.js";
import { nearest, onDrag, onSliderKey, placeIn } from "./pointer.js";
import { follow, state } from "./state.js";

const ELBOW_HEIGHT = 210;
const MOST_ON_A_PLAIN_AXIS = 30;

function elbowScales(width) {
  const { ks, ticks, heights } = state.method.cuts;
  const left = 12 + Math.max(...ticks.map((tick) => textWidth(rounded(tick))));
  const [right, base, last] = [width - 16, ELBOW_HEIGHT - 38, ks.at(-1)];
  const logarithmic = last > MOST_ON_A_PLAIN_AXIS;
  const share = (k) => (logarithmic ? Math.log(k) / Math.log(last) : (k - 1) / Math.max(1, last - 1));
  const x = (k) => pixel(left + 8 + share(k) * (right - left - 8));
  const y = (height) => pixel(base - (height / (heights[0] || 1)) * (base - 30));
  const round = logarithmic ? [1, 3, 10, 30, 100, 1000, 10_000, 100_000] : [1, 2, 3, 4, 5, 10, 15, 20, 25, 30];
  const marked = round.filter((k) => k <= last && (logarithmic || last < 16 || k === 1 || k >= 5));
  return { left, right, base, x, y, marked, logarithmic };
}

function paintElbow(width) {
  const { ks, heights, ticks, recommended, title } = state.method.cuts;
  const { left, right, base, x, y, marked, logarithmic } = elbowScales(width);
  const small = { fill: MUTED, "font-size": 11, "text-anchor": "middle" };
  const isApart = (k, step) => Math.round(x(k)) !== Math.round(x(ks[step + 1]));
  const places = ks.flatMap((k, step) => (isApart(k, step) ? `${x(k)} ${y(heights[step])}` : []));
  const dots = places.slice(0, MOST_ON_A_PLAIN_AXIS).map((place) => `M${place}h0`);
  const ring = recommended && { cx: x(recommended), cy: y(heights[ks.indexOf(recommended)]), r: 9 };
  return picture(
    width,
    ELBOW_HEIGHT,
    label(title, 0, 10, { ...small, "text-anchor": "start" }),
    ticks.map((tick) => [
      line(`M${left} ${y(tick)}H${right}`, FAINT, tick ? 0.5 : 1),
      label(rounded(tick), left - 6, y(tick), { ...small, "text-anchor": "end" }),
    ]),
    marked.map((k) => label(k.toLocaleString("en"), x(k), base + 13, small)),
    label(`Number of clusters${logarithmic ? " (log scale)" : ""}`, (left + right) / 2, base + 30, small),
    line(`M${places.join("L")}`, MUTED, 1.3),
    line(dots.join(""), MUTED, 4.5, { "stroke-linecap": "round" }),
    ring && svg("circle", { ...ring, fill: "none", stroke: MUTED }),
    line(`M${x(state.k)} 22V${base}`, INK, 1, { "stroke-dasharray": "5 4" }),
    svg("circle", { cx: x(state.k), cy: y(heights[state.step]), r: 7, stroke: "white", "stroke-width": 2, class: "knob" }),
  );
}

export function setUpElbow() {
  const elbow = byId("elbow");
  follow(["cut"], () => {
    if (!state.method.cuts) return;
    elbow.replaceChildren(paintElbow(state.printing ? 320 : elbow.clientWidth));
    describeSlider(elbow);
  });
  const cutAt = (at) => {
    const { ks } = state.method.cuts;
    const { x } = elbowScales(elbow.clientWidth);
    cutAs({ k: ks[nearest(ks.length, (step) => Math.abs(x(ks[step]) - at))] });
  };
  onDrag(elbow, elbow, cutAt);
  elbow.addEventListener("click", (event) => cutAt(...placeIn(elbow, event)));
  onSliderKey(elbow, stepCut);
}
