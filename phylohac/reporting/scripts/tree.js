// The tree, with the marker that cuts it.

import { branches, clusterRuns, clusterStrip, headBand, nodeAt, nodeColours, sampledRows } from "./branches.js";
import { cutAs, cutHeight, describeSlider, stepCut } from "./cut.js";
import { neighboursOf } from "./distances.js";
import { byId, clamp, counted, FAINT, INK, label, line, MUTED, picture, pixel, precise, rounded, squeezed, Strokes, svg, textWidth, widest } from "./dom.js";
import { roomForNames, tipNamedAt, tipNames } from "./names.js";
import { onDrag, onHover, onPick, onSliderKey } from "./pointer.js";
import { NAME_PITCH, Rows, wholeFrame } from "./rows.js";
import { clusterName, describeTaxon, follow, groupColour, state } from "./state.js";
import { supportMarks } from "./support.js";

const AXIS_HEIGHT = 52;
const ROOT_MARGIN = 24;
const NUMBER_ROOM = 52;
const GROUP_ROOM = 14;
const LEGEND_PITCH = 18;

/** Lasting names may be longer than numbers. The room is the same for every cut, so that the tree keeps still. */
function clusterRoom() {
  const names = state.method.cuts?.asked.flatMap((cut) => cut.lasting?.names ?? []) ?? [];
  return (state.method.clusterRoom ??= clamp(1.1 * widest(names) + 22, NUMBER_ROOM, 3 * NUMBER_ROOM));
}

/** Where things stand across a picture of this width. */
function treeColumns(width) {
  const { tree } = state.method;
  const nameRoom = roomForNames(0.4 * width);
  const names = width - nameRoom - clusterRoom();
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

/** The metadata: a dot at each tip, or a strip where the rows are too close for dots. */
function groupMarks(frame, x) {
  const { tree, groups } = state.method;
  const [marks, asDots] = [new Strokes(), frame.pitch >= 10];
  for (const { row, top, bottom } of sampledRows(frame)) {
    const group = groups.ofTip[tree.tips[row]];
    const d = asDots ? `M${x} ${pixel(frame.y(row))}h0` : `M${x} ${top.toFixed(2)}V${bottom.toFixed(2)}`;
    marks.add(groupColour(group), d);
  }
  return marks.lines(9, { "stroke-linecap": asDots ? "round" : "butt", class: "group-marks" });
}

function groupLegend({ title, labels, ofTip, none }, top) {
  const entries = (ofTip.includes(-1) ? [...labels, none] : labels).map((text, group) => {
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
  const strip = frame.width - clusterRoom() + 10;
  const numbers = runs
    .filter(({ top, bottom }) => bottom - top >= NAME_PITCH - 1)
    .map(({ cluster, top, bottom }) => squeezed(clusterName(cluster), strip + 8, (top + bottom) / 2, frame.width - strip - 8, { "font-weight": 600 }));
  return picture(
    frame.width,
    frame.height,
    svg("rect", { width: "100%", height: "100%", fill: "white" }),
    tieBands(tree, frame, columns),
    line(leaders.join(""), FAINT, 1, { "stroke-dasharray": "1 3" }),
    branches(tree, frame, x, nodeColours(tree)),
    supportMarks(tree, frame, x),
    state.byGroup && groupMarks(frame, tips + 12),
    tipNames(tree, frame, names, nameRoom),
    clusterStrip(runs, strip, 5),
    numbers,
    headBand(frame),
    treeAxis(tree, columns),
    tree.style === "dendrogram" && line(cutLine(frame), INK, 1, { "stroke-dasharray": "5 4", class: "cut-line" }),
  );
}

/** A dendrogram's tip gives no branch length: that is half a distance, and would pass for one. */
function describeNode(node) {
  const { tree } = state.method;
  const fact = (title, value) => typeof value === "number" && `${title}: ${precise(value)}`;
  const isTip = node < tree.names.length;
  const [other, distance] = (isTip && neighboursOf(node).nearest[0]) || [];
  return [
    ...(isTip ? describeTaxon(node) : [counted(tree.size[node], "taxon", "taxa")]),
    other !== undefined && `Nearest: ${tree.names[other]}, at ${precise(distance)}`,
    fact("Merge distance", isTip ? null : tree.height?.[node]),
    fact("Tied up to", tree.bands[node]),
    fact("Branch length", isTip && tree.height ? null : tree.length[node]),
    node in tree.support && `Support: ${tree.support[node]}`,
  ];
}

/** The node whose branch, fork, mark or name is under the pointer, or -1. */
function treeNodeAt(frame, px, py) {
  const { tree } = state.method;
  const { x, tips, names, nameRoom } = treeColumns(frame.width);
  if (py < frame.head) return -1;
  if (px <= tips + 4) return nodeAt(tree, frame, x, px, py);
  const isOnName = px >= names - 2 && px <= names + nameRoom;
  return (isOnName ? tipNamedAt(tree, frame, py) : tree.tips[Math.round((py - frame.y(0)) / frame.pitch)]) ?? -1;
}

/** The whole tree with every name, as an SVG file. */
export function treeAsFile() {
  const { tree: { names }, groups } = state.method;
  const frame = wholeFrame(names.length, 600 + widest(state.data.names) * 2.5, AXIS_HEIGHT, names.length > 40 ? NAME_PITCH : 22);
  const legend = state.byGroup ? groupLegend(groups, frame.height + LEGEND_PITCH) : [];
  const height = frame.height + (state.byGroup ? (groups.labels.length + 3) * LEGEND_PITCH : 0);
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
    const node = treeNodeAt(rows.frame, x, y);
    return node >= 0 && describeNode(node);
  });
  onPick(rows.pane, (x, y) => state.method.tree.names[treeNodeAt(rows.frame, x, y)]);
  return rows.revealing(() => state.method.tree);
}
