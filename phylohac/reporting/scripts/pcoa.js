// The taxa on their first two principal coordinates, coloured by cluster.

import { byId, clamp, counted, FAINT, html, INK, label, line, MARK, MUTED, picture, pixel, Strokes, svg, textWidth } from "./dom.js";
import { labelsWithin } from "./names.js";
import { nearest, onHover, onPick } from "./pointer.js";
import { clusterName, clusterSwatch, describeTaxon, follow, state, tipColour } from "./state.js";

const MOST_POINTS_NAMED = 30;
const MOST_MATCHES_RINGED = 200;
const MOST_IN_A_STACK = 6;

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
  const labels = labelsWithin(box.width / 3);
  return places.map(([x, y], tip) => {
    const name = labels[tip];
    const width = textWidth(name) * 0.92;
    const spot = [[8, 0], [-8 - width, 0], [-width / 2, -13], [-width / 2, 13], [5, -12], [5, 12], [-5 - width, -12], [-5 - width, 12]]
      .map(([dx, dy]) => [x + dx, y + dy - 6, x + dx + width, y + dy + 6])
      .find(isFree);
    if (spot) taken.push(spot);
    return spot && label(name, spot[0], spot[1] + 6, { "font-size": 11 });
  });
}

const pointSize = (count) => clamp(36 / count ** 0.27, 3.5, 9);

function paintPcoa(width) {
  const { titles } = state.data.pcoa;
  const { box, origin, places } = pcoaScales(width);
  const size = pointSize(places.length);
  const dots = new Strokes([[state.data.neutralColour, ""]]); // Grey lies beneath the colours.
  places.forEach(([x, y], tip) => dots.add(tipColour(tip), `M${x} ${y}h0`));
  const found = places.filter((_, tip) => state.matches.has(state.method.tree.names[tip]));
  const picked = places[state.method.tree.tipOf.get(state.current)];
  const small = { fill: MUTED, "font-size": 11, "text-anchor": "middle" };
  return picture(
    width,
    box.height + 28,
    svg("rect", { ...box, fill: "none", stroke: FAINT }),
    line(`M${origin[0]} ${box.y}v${box.height}M${box.x} ${origin[1]}h${box.width}`, FAINT, 0.5),
    dots.lines(size, { "stroke-linecap": "round", class: "points" }),
    found.slice(0, MOST_MATCHES_RINGED).map(([cx, cy]) => svg("circle", { cx, cy, r: size / 2 + 3, fill: "none", stroke: INK })),
    picked && svg("circle", { cx: picked[0], cy: picked[1], r: size / 2 + 6, fill: "none", stroke: MARK, "stroke-width": 2, class: "picked" }),
    places.length <= MOST_POINTS_NAMED && pointNames(places, box),
    label(titles[0], box.x + box.width / 2, box.height + 18, small),
    label(titles[1], -box.height / 2, 10, { ...small, transform: "rotate(-90)" }),
  );
}

function clusterKey() {
  const entries = [...state.colours.keys()].map((cluster) => [clusterSwatch(cluster), clusterName(cluster)]);
  const rest = state.k - entries.length;
  if (rest) entries.push([clusterSwatch(0), entries.length ? counted(rest, "other") : "every taxon is alone"]);
  return [html("strong", {}, "Cluster"), ...entries.map((entry) => html("span", {}, entry))];
}

/** The point nearest the pointer, and then those that it overlaps. */
function stackAt(width, x, y) {
  const { places } = pcoaScales(width);
  const apart = (tip, from) => Math.hypot(places[tip][0] - from[0], places[tip][1] - from[1]);
  const top = nearest(places.length, (tip) => apart(tip, [x, y]), 12);
  if (top < 0) return [];
  const isUnder = (tip) => tip !== top && apart(tip, places[top]) <= pointSize(places.length) / 2;
  return [top, ...[...places.keys()].filter(isUnder)];
}

/** A line for each cluster in the stack, from the one that has most of it. */
function describeStack(tips) {
  if (tips.length < 2) return tips.length ? describeTaxon(tips[0]) : null;
  const members = new Map();
  for (const tip of tips) {
    const cluster = state.clusters[tip];
    (members.get(cluster) ?? members.set(cluster, []).get(cluster)).push(state.method.tree.names[tip]);
  }
  const lines = [...members].sort((a, b) => b[1].length - a[1].length).map(([cluster, names]) => {
    const more = names.length - MOST_IN_A_STACK;
    return `Cluster ${clusterName(cluster)}: ${names.slice(0, MOST_IN_A_STACK).join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
  });
  const rest = lines.splice(MOST_IN_A_STACK).length;
  return [`${counted(tips.length, "taxon", "taxa")} here`, ...lines, rest && `And ${counted(rest, "more cluster")}`];
}

export function setUpPcoa() {
  const figure = byId("pcoa");
  follow(["cut", "search"], () => {
    figure.replaceChildren(paintPcoa(state.printing ? 400 : figure.clientWidth));
    byId("cluster-key").replaceChildren(...clusterKey());
  }, figure);
  onHover(figure, (x, y) => describeStack(stackAt(figure.clientWidth, x, y)));
  // Another click on a stack picks its next taxon.
  onPick(figure, (x, y) => {
    const names = stackAt(figure.clientWidth, x, y).map((tip) => state.method.tree.names[tip]);
    return names[(names.indexOf(state.current) + 1) % names.length];
  });
  const reveal = (name) => pcoaScales(figure.clientWidth).places[state.method.tree.tipOf.get(name)][1];
  return { element: figure, reveal };
}
