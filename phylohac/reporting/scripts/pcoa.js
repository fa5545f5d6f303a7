// The taxa on their first two principal coordinates, coloured by cluster.

import { byId, clamp, FAINT, fitted, INK, label, line, MUTED, picture, pixel, Strokes, svg, textWidth } from "./dom.js";
import { nearest, onHover } from "./pointer.js";
import { describeTaxon, follow, state, tipColour } from "./state.js";

const MOST_POINTS_NAMED = 30;
const MOST_MATCHES_RINGED = 200;

/** Both axes have one scale, so that distances on the screen can be compared. */
function pcoaScales(width) {
  const { points, low, high } = state.data.pcoa;
  const box = { x: 26, y: 2, width: width - 28, height: Math.round(0.72 * width) };
  const spans = [0, 1].map((axis) => high[axis] - low[axis]);
  const scale = spans[0] ? Math.min((box.width - 48) / spans[0], (box.height - 48) / spans[1]) : 0;
  const place = ([x, y]) => [
    pixel(box.x + box.width / 2 + (x - (low[0] + high[0]) / 2) * scale),
    pixel(box.y + box.height / 2 - (y - (low[1] + high[1]) / 2) * scale),
  ];
  return { box, origin: place([0, 0]), places: points.map(place) };
}

/** Each name takes the first place beside its point that is free; hovering shows the others. */
function pointNames(places, box) {
  const taken = places.map(([x, y]) => [x - 4, y - 4, x + 4, y + 4]);
  const isFree = ([left, top, right, bottom]) =>
    left > box.x && right < box.x + box.width &&
    taken.every((other) => left > other[2] || right < other[0] || top > other[3] || bottom < other[1]);
  return places.map(([x, y], tip) => {
    const name = fitted(state.method.tree.names[tip], box.width / 3);
    const width = textWidth(name) * 0.92;
    const spot = [[8, 0], [-8 - width, 0], [-width / 2, -13], [-width / 2, 13], [5, -12], [5, 12], [-5 - width, -12], [-5 - width, 12]]
      .map(([dx, dy]) => [x + dx, y + dy - 6, x + dx + width, y + dy + 6])
      .find(isFree);
    if (spot) taken.push(spot);
    return spot && label(name, spot[0], spot[1] + 6, { "font-size": 11 });
  });
}

function paintPcoa(width) {
  const { titles } = state.data.pcoa;
  const { box, origin, places } = pcoaScales(width);
  const size = clamp(36 / places.length ** 0.27, 3.5, 9);
  const dots = new Strokes();
  places.forEach(([x, y], tip) => dots.add(tipColour(tip), `M${x} ${y}h0`));
  const found = places.filter((_, tip) => state.matches.has(state.method.tree.names[tip]));
  const small = { fill: MUTED, "font-size": 11, "text-anchor": "middle" };
  return picture(
    width,
    box.height + 28,
    svg("rect", { ...box, fill: "none", stroke: FAINT }),
    line(`M${origin[0]} ${box.y}v${box.height}M${box.x} ${origin[1]}h${box.width}`, FAINT, 0.5),
    dots.lines(size, { "stroke-linecap": "round", class: "points" }),
    found.slice(0, MOST_MATCHES_RINGED).map(([cx, cy]) => svg("circle", { cx, cy, r: size / 2 + 3, fill: "none", stroke: INK })),
    places.length <= MOST_POINTS_NAMED && pointNames(places, box),
    label(titles[0], box.x + box.width / 2, box.height + 18, small),
    label(titles[1], -box.height / 2, 10, { ...small, transform: "rotate(-90)" }),
  );
}

export function setUpPcoa() {
  const figure = byId("pcoa");
  follow(["cut", "search"], () => figure.replaceChildren(paintPcoa(state.printing ? 400 : figure.clientWidth)), figure);
  onHover(figure, (x, y) => {
    const { places } = pcoaScales(figure.clientWidth);
    const tip = nearest(places.length, (at) => Math.hypot(places[at][0] - x, places[at][1] - y), 12);
    return tip >= 0 && describeTaxon(tip);
  });
}
