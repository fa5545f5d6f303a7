// The distances in the tree's order, beside the tree.

import { branches, clusterRuns, clusterStrip, headBand, nodeColours } from "./branches.js";
import { cellImage, shadeScale } from "./cells.js";
import { describePair } from "./distances.js";
import { byId, label, line, MARK, MUTED, picture, pixel, rounded, svg } from "./dom.js";
import { roomForNames, tipNamedAt, tipNames } from "./names.js";
import { onHover, onPick } from "./pointer.js";
import { bringOnScreen } from "./reveal.js";
import { frameOf, Rows } from "./rows.js";
import { namesLike } from "./search.js";
import { changed, describeTaxon, follow, state } from "./state.js";

const SCALE_HEIGHT = 34;
const NAME_GAP = 8;

/** The names of the row and the column that the reader has asked for. */
let pair = null;
const markedPair = () => pair ?? [state.current, state.current];

/** Rows whose columns zoom and scroll with them. */
class Square extends Rows {
  paperWidth = 400;

  get parts() {
    const width = state.printing ? this.paperWidth : this.scroller.clientWidth;
    const [room, left] = [roomForNames(0.3 * width), Math.round(0.17 * width)];
    return { room, left, side: Math.floor(width - left - room - NAME_GAP - 4) };
  }

  get fittingPitch() {
    return this.parts.side / this.count;
  }

  get foot() {
    return this.parts.room + NAME_GAP + 4;
  }

  zoomBy(factor, place) {
    const { left, side } = this.parts;
    const x = place ? place[0] - left : side / 2;
    const column = (this.scroller.scrollLeft + x) / this.pitch;
    super.zoomBy(factor, place);
    this.scroller.scrollLeft = column * this.pitch - x;
  }

  centreOn(row, column) {
    this.scroller.scrollLeft = (column + 0.5) * this.pitch - this.parts.side / 2;
    return this.centre(row);
  }

  /** The cells in view. The columns are laid out as rows are, so their `y` runs across. */
  get frames() {
    const [{ left, side }, { width, pitch, top }] = [this.parts, this.frame];
    const scrolled = (by) => Math.max(0, Math.min(by, this.count * pitch - side));
    return {
      rows: frameOf(this.count, width, this.head + side, this.head, pitch, scrolled(top)),
      columns: frameOf(this.count, width, left + side, left, pitch, scrolled(this.scroller.scrollLeft)),
    };
  }
}

/** Lines along the marked row and column, and a box around the cell in which they cross. */
function crossHairs({ rows, columns }) {
  const { tree } = state.method;
  const [row, column] = markedPair().map((name) => tree.y[tree.tipOf.get(name)]);
  if (row === undefined) return null;
  const [x, y, half] = [columns.y(column), rows.y(row), Math.max(4, rows.pitch / 2)].map(pixel);
  const box = `M${x - half} ${y - half}h${2 * half}v${2 * half}h${-2 * half}z`;
  const d = `M${x + half} ${y}H${columns.height}M${x} ${y + half}V${rows.height}${box}`;
  return [line(d, "white", 3.5), line(d, MARK, 1.5, { class: "cross-hairs" })];
}

function paintHeatmap(square, scale) {
  const { tree, heat } = state.method;
  const [{ room, left, side }, { width, height, head }, { rows, columns }] = [square.parts, square.frame, square.frames];
  const whole = square.count * rows.pitch;
  heat.image ??= cellImage(heat, scale);
  const placed = { x: columns.y(-0.5), y: rows.y(-0.5), width: whole, height: whole };
  Object.entries(placed).forEach(([name, value]) => heat.image.setAttribute(name, value));
  const inSight = { x: left, y: head, width: side, height: side, viewBox: `${left} ${head} ${side} ${side}` };
  const [small, [ofRow, ofColumn]] = [{ fill: MUTED, "font-size": 11 }, markedPair()];
  return picture(
    width,
    height,
    branches(tree, rows, (share) => 2 + share * (left - 15), nodeColours(tree)),
    clusterStrip(clusterRuns(tree, rows), left - 6, 5),
    headBand(rows),
    svg("rect", { y: rows.height, width: left, height: square.foot, fill: "white" }),
    svg("svg", inSight, heat.image, crossHairs({ rows, columns })),
    svg("g", { class: "rows" }, tipNames(tree, rows, left + side + NAME_GAP, room, { picked: ofRow })),
    svg("g", { transform: "rotate(-90)" }, tipNames(tree, columns, -rows.height - NAME_GAP, room, { backward: true, picked: ofColumn })),
    svg("image", { href: scale.address, x: left, y: 16, width: side, height: 8, preserveAspectRatio: "none" }),
    label("0", left - 4, 20, { ...small, "text-anchor": "end" }),
    label(rounded(heat.largest), left + side + 4, 20, small),
    label(state.data.distanceTitle, left + side / 2, 7, { ...small, "text-anchor": "middle" }),
  );
}

/** The two tips of the cell under the pointer, or the one whose name is. */
function tipsAt({ frames: { rows, columns } }, x, y) {
  const [{ tree }, [ofRow, ofColumn]] = [state.method, markedPair()];
  const tipIn = (frame, at) => tree.tips[Math.floor((at - frame.y(-0.5)) / frame.pitch)];
  let tips = [];
  if (x >= columns.height) tips = [tipNamedAt(tree, rows, y, ofRow)];
  else if (y >= rows.height) tips = [tipNamedAt(tree, columns, x, ofColumn)];
  else if (x >= columns.head && y >= rows.head) tips = [tipIn(rows, y), tipIn(columns, x)];
  return tips.includes(undefined) ? [] : tips;
}

function describeTips([from, to]) {
  const { names } = state.method.tree;
  if (from === undefined) return null;
  return to === undefined ? describeTaxon(from) : [names[from], `to ${names[to]}`, describePair(from, to)];
}

/** Two fields name a row and a column. The map zooms to their cell, whose value is written out. */
function setUpPair(square) {
  const fields = [byId("pair-row"), byId("pair-column")];
  const tipsOfPair = () => pair.map((name) => state.method.tree.tipOf.get(name));
  for (const field of fields) {
    field.addEventListener("input", () => {
      const names = fields.map(({ value }) => namesLike(value)).map(({ found, best }) => found[best]);
      pair = names.includes(undefined) ? null : names;
      changed("pair");
      if (!pair) return;
      square.enlarge();
      bringOnScreen(square.scroller, square.centreOn(...tipsOfPair().map((tip) => state.method.tree.y[tip])));
    });
  }
  follow(["pair"], () => {
    const missing = fields.find(({ value }) => value.trim() && namesLike(value).found.length === 0);
    const told = pair && `${pair.join(" to ")}. ${describePair(...tipsOfPair())}`;
    byId("pair-status").textContent = told ?? (missing ? `No taxon matches ${missing.value.trim()}.` : "");
  });
}

export function setUpHeatmap() {
  const scale = shadeScale();
  const square = new Square(byId("heatmap"), SCALE_HEIGHT, () => paintHeatmap(square, scale));
  follow(["cut", "search", "pair"], () => square.draw(state.method.tree.names.length), square.figure);
  onHover(square.pane, (x, y) => describeTips(tipsAt(square, x, y)));
  onPick(square.pane, (x, y) => {
    const tips = tipsAt(square, x, y);
    return tips.length === 1 ? state.method.tree.names[tips[0]] : undefined;
  });
  setUpPair(square);
  const reveal = (name) => {
    const row = state.method.tree.y[state.method.tree.tipOf.get(name)];
    return pair ? undefined : square.centreOn(row, row);
  };
  return { element: square.scroller, reveal };
}
