// The tree, with the marker that cuts it.

import { branches, clusterRuns, clusterStrip, headBand, inView, nodeColours, sampledRows, tipNames } from "./branches.js";
import { cutAs, cutHeight, describeSlider, stepCut } from "./cut.js";
import { byId, counted, FAINT, INK, label, line, MUTED, picture, pixel, precise, rounded, Strokes, svg, textWidth, widest } from "./dom.js";
import { nearest, onDrag, onHover, onSliderKey } from "./pointer.js";
import { NAME_PITCH, Rows, wholeFrame } from "./rows.js";
import { describeTaxon, follow, groupColour, state } from "./state.js";

const AXIS_HEIGHT = 52;
const ROOT_MARGIN = 24;
const NUMBER_ROOM = 52;
const GROUP_ROOM = 14;
const LEGEND_PITCH = 18;

/** Where things stand across a picture of this width. */
function treeColumns(width) {
  const { tree } = state.method;
  const nameRoom = Math.min(widest(tree.names), 0.4 * width);
  const names = width - nameRoom - NUMBER_ROOM;
  const tips = names - 10 - (state.byGroup ? GROUP_ROOM : 0);
  const x = (share) => ROOT_MARGIN + share * (tips - ROOT_MARGIN);
  const xOfHeight = (height) => Math.max(10, x((-height - tree.left) / tree.span));
  const heightOfX = (at) => -tree.left - (tree.span * (at - ROOT_MARGIN)) / (tips - ROOT_MARGIN);
  return { nameRoom, names, tips, x, xOfHeight, heightOfX };
}

function treeAxis(tree, { x, xOfHeight, tips }) {
  const small = { fill: MUTED, "font-size": 11 };
  const y = AXIS_HEIGHT - 12;
  if (tree.style === "phylogram") {
    const end = x(tree.scaleBar / tree.span);
    const bar = `M${ROOT_MARGIN} ${y - 14}v8m0 -4H${end}m0 -4v8`;
    return [line(bar, MUTED), label(tree.scaleTitle, end + 8, y - 10, small)];
  }
  if (tree.style !== "dendrogram") return [];
  const room = 8 + Math.max(...tree.ticks.map((tick) => textWidth(rounded(tick))));
  const every = Math.ceil((room * tree.ticks.length) / (tips - ROOT_MARGIN + room));
  const ticks = tree.ticks.filter((_, at) => at % every === 0).map((tick) => [
    line(`M${xOfHeight(tick)} ${y}v-4`, MUTED),
    label(rounded(tick), xOfHeight(tick), y - 13, { ...small, "text-anchor": "middle" }),
  ]);
  return [line(`M${ROOT_MARGIN} ${y}H${tips}`, MUTED), label(tree.scaleTitle, ROOT_MARGIN, 9, small), ...ticks];
}

function tieBands(tree, frame, { x, xOfHeight }) {
  const boxes = Object.entries(tree.bands).map(([node, height]) => {
    const [top, bottom] = [tree.top[node], tree.bottom[node]].map((end) => pixel(frame.y(tree.y[end])));
    return `M${pixel(xOfHeight(height))} ${top}H${pixel(x(tree.x[node]))}V${bottom}H${pixel(xOfHeight(height))}z`;
  });
  return svg("path", { d: boxes.join(""), fill: MUTED, opacity: 0.18 });
}

/** Support is printed where its branch is long enough; hovering shows all of it. */
function supportLabels(tree, frame, { x }) {
  if (frame.every > 1) return [];
  const style = { "text-anchor": "end", fill: MUTED, "font-size": 10 };
  return Object.entries(tree.support)
    .filter(([node]) => inView(tree, node, frame))
    .filter(([node, text]) => x(tree.x[node]) - x(tree.x[tree.parent[node]]) > 6 * text.length + 3)
    .map(([node, text]) => label(text, x(tree.x[node]) - 3, frame.y(tree.y[node]) - 7, style));
}

/** The metadata: a dot at each tip, or a strip where the rows are too close for dots. */
function groupMarks(frame, x) {
  const { tree, groups } = state.method;
  const [marks, asDots] = [new Strokes(), frame.pitch >= 10];
  for (const { row, top, bottom } of sampledRows(frame)) {
    const group = groups.ofTip[tree.tips[row]];
    const d = asDots ? `M${x} ${pixel(frame.y(row))}h0` : `M${x} ${top.toFixed(2)}V${bottom.toFixed(2)}`;
    if (group >= 0) marks.add(groupColour(group), d);
  }
  return marks.lines(9, { "stroke-linecap": asDots ? "round" : "butt", class: "group-marks" });
}

function groupLegend({ title, labels }, top) {
  const entries = labels.map((text, group) => {
    const y = top + (group + 1) * LEGEND_PITCH;
    return [svg("circle", { cx: ROOT_MARGIN + 5, cy: y, r: 4.5, fill: groupColour(group) }), label(text, ROOT_MARGIN + 16, y)];
  });
  return [label(title, ROOT_MARGIN, top, { "font-weight": 600 }), ...entries.flat()];
}

const cutPlace = (frame) => pixel(treeColumns(frame.width).xOfHeight(cutHeight()));
const cutLine = (frame) => `M${cutPlace(frame)} ${AXIS_HEIGHT - 12}V${frame.height}`;

function paintTree(frame) {
  const { tree } = state.method;
  const columns = treeColumns(frame.width);
  const { x, tips, names, nameRoom } = columns;
  const leaders = frame.named.map((row) => `M${pixel(x(tree.x[tree.tips[row]]) + 3)} ${pixel(frame.y(row))}H${tips + 4}`);
  const runs = clusterRuns(tree, frame);
  const strip = frame.width - NUMBER_ROOM + 10;
  const numbers = runs
    .filter(({ top, bottom }) => bottom - top >= NAME_PITCH - 1)
    .map(({ cluster, top, bottom }) => label(String(cluster), strip + 8, (top + bottom) / 2, { "font-weight": 600 }));
  return picture(
    frame.width,
    frame.height,
    svg("rect", { width: "100%", height: "100%", fill: "white" }),
    tieBands(tree, frame, columns),
    line(leaders.join(""), FAINT, 1, { "stroke-dasharray": "1 3" }),
    branches(tree, frame, x, nodeColours(tree)),
    supportLabels(tree, frame, columns),
    state.byGroup && groupMarks(frame, tips + 12),
    tipNames(tree, frame, () => names, nameRoom),
    clusterStrip(runs, strip, 5),
    numbers,
    headBand(frame),
    treeAxis(tree, columns),
    tree.style === "dendrogram" && line(cutLine(frame), INK, 1, { "stroke-dasharray": "5 4", class: "cut-line" }),
  );
}

function describeNode(node) {
  const { tree } = state.method;
  const fact = (title, value) => typeof value === "number" && `${title}: ${precise(value)}`;
  const isTip = node < tree.names.length;
  return [
    ...(isTip ? describeTaxon(node) : [counted(tree.size[node], "taxon", "taxa")]),
    fact("Merge distance", isTip ? null : tree.height?.[node]),
    fact("Tied up to", tree.bands[node]),
    fact("Branch length", tree.length[node]),
    node in tree.support && `Support: ${tree.support[node]}`,
  ];
}

/** The node whose branch, fork or name is under the pointer. */
function nodeAt(frame, px, py) {
  const { tree } = state.method;
  const { x, tips } = treeColumns(frame.width);
  const outside = (at, a, b) => Math.max(Math.min(a, b) - at, at - Math.max(a, b), 0);
  const distance = (node) => {
    const [here, y] = [x(tree.x[node]), frame.y(tree.y[node])];
    if (node < tree.names.length && px > tips + 4) return Math.abs(py - y) / 2;
    const stem = Math.hypot(outside(px, x(tree.x.at(tree.parent[node])), here), py - y);
    const ends = [tree.top[node], tree.bottom[node]].map((end) => frame.y(tree.y[end]));
    return Math.min(stem + 1, Math.hypot(px - here, outside(py, ...ends)));
  };
  return py < frame.head ? -1 : nearest(tree.parent.length, distance, 9);
}

/** The whole tree with every name, as an SVG file. */
export function treeAsFile() {
  const { tree: { names }, groups } = state.method;
  const frame = wholeFrame(names.length, 600 + widest(names) * 2.5, AXIS_HEIGHT, names.length > 40 ? NAME_PITCH : 22);
  const legend = state.byGroup ? groupLegend(groups, frame.height + LEGEND_PITCH) : [];
  const height = frame.height + (state.byGroup ? (groups.labels.length + 2) * LEGEND_PITCH : 0);
  return new XMLSerializer().serializeToString(picture(frame.width, height, [...paintTree(frame).children], legend));
}

export function setUpTree() {
  const marker = byId("tree-marker");
  const rows = new Rows(byId("tree"), AXIS_HEIGHT, paintTree);
  const moveMarker = () => {
    marker.hidden = state.method.tree.style !== "dendrogram";
    if (marker.hidden) return;
    marker.style.left = `${cutPlace(rows.frame)}px`;
    rows.pane.querySelector(".cut-line")?.setAttribute("d", cutLine(rows.frame));
    describeSlider(marker);
  };
  follow(["cut", "search"], () => {
    rows.draw(state.method.tree.names.length);
    moveMarker();
  });
  follow(["threshold"], () => rows.frame && moveMarker());
  onDrag(marker, rows.pane, (x) => {
    const height = treeColumns(rows.frame.width).heightOfX(Math.max(x, 10));
    cutAs({ threshold: Number(Math.max(0, height).toPrecision(3)) });
  });
  onSliderKey(marker, stepCut);
  onHover(rows.pane, (x, y) => {
    const node = nodeAt(rows.frame, x, y);
    return node >= 0 && describeNode(node);
  });
  return (tip) => rows.reveal(state.method.tree.y[tip]);
}
