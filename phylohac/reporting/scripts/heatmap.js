// The distances in the tree's order, beside the tree.

import { branches, clusterRuns, clusterStrip, nodeColours, tipNames } from "./branches.js";
import { byId, label, MUTED, picture, precise, rounded, svg, widest } from "./dom.js";
import { onHover } from "./pointer.js";
import { frameOf } from "./rows.js";
import { follow, state } from "./state.js";

// Evenly spaced samples of viridis, from near to far.
const RAMP = ["#fde725", "#addc30", "#5ec962", "#28ae80", "#21918c", "#2c728e", "#3b528b", "#472d7b", "#440154"];

function canvasOf(width, height) {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
}

function shadeScale() {
  const scale = canvasOf(256, 1);
  scale.fillStyle = scale.createLinearGradient(0, 0, 256, 0);
  RAMP.forEach((colour, at) => scale.fillStyle.addColorStop(at / (RAMP.length - 1), colour));
  scale.fillRect(0, 0, 256, 1);
  return { address: scale.canvas.toDataURL(), pixels: new Uint32Array(scale.getImageData(0, 0, 256, 1).data.buffer) };
}

/** Cells are enlarged here, since printing would blur a picture with one pixel a cell. */
function cellImage({ side, shades }, scale) {
  const levels = atob(shades);
  const pixels = Uint32Array.from(levels, (level) => scale.pixels[level.charCodeAt(0)]);
  const cells = canvasOf(side, side);
  cells.putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), side), 0, 0);
  const size = side * Math.ceil(800 / side);
  const enlarged = canvasOf(size, size);
  enlarged.imageSmoothingEnabled = false;
  enlarged.drawImage(cells.canvas, 0, 0, size, size);
  return svg("image", { href: enlarged.canvas.toDataURL() });
}

function heatColumns(width) {
  const { names } = state.method.tree;
  const room = Math.min(widest(names), 0.3 * width);
  const left = Math.round(0.17 * width);
  const side = Math.floor(width - left - room - 8);
  return { room, left, side, frame: frameOf(names.length, width, side + 2, 2, side / names.length) };
}

function paintHeatmap(width, scale) {
  const { tree, heat } = state.method;
  const { room, left, side, frame } = heatColumns(width);
  byId("heatmap-thinned").textContent = frame.every > 1 ? `One name in ${frame.every} is shown.` : "";
  heat.image ??= cellImage(heat, scale);
  const square = { x: left, y: 2, width: side, height: side };
  Object.entries(square).forEach(([name, value]) => heat.image.setAttribute(name, value));
  const bar = { x: left, y: side + 16, width: side, height: 8, preserveAspectRatio: "none" };
  const small = { fill: MUTED, "font-size": 11 };
  return picture(
    width,
    side + 58,
    branches(tree, frame, (share) => 2 + share * (left - 15), nodeColours(tree)),
    clusterStrip(clusterRuns(tree, frame), left - 6, 5),
    heat.image,
    tipNames(tree, frame, () => left + side + 7, room),
    svg("image", { href: scale.address, ...bar }),
    label("0", left, side + 34, small),
    label(rounded(heat.largest), left + side, side + 34, { ...small, "text-anchor": "end" }),
    label(heat.title, left + side / 2, side + 49, { ...small, "text-anchor": "middle" }),
  );
}

function describeCell(width, x, y) {
  const { tree, heat } = state.method;
  const { left, frame } = heatColumns(width);
  const [row, column] = [y - 2, x - left].map((at) => Math.floor(at / frame.pitch));
  if (!(row in tree.tips && column in tree.tips)) return null;
  const [from, to] = [tree.tips[row], tree.tips[column]];
  const distance = state.data.distances && `${heat.title}: ${precise(state.data.distances[from][to])}`;
  return [tree.names[from], `to ${tree.names[to]}`, distance];
}

export function setUpHeatmap() {
  const [figure, scale] = [byId("heatmap"), shadeScale()];
  follow(["cut", "search"], () => figure.replaceChildren(paintHeatmap(state.printing ? 400 : figure.clientWidth, scale)), figure);
  onHover(figure, (x, y) => describeCell(figure.clientWidth, x, y));
}
