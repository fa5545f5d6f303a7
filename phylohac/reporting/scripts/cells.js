// The heat map's cells as an image, and the scale of their shades.

import { cellShare } from "./distances.js";
import { svg } from "./dom.js";

// Evenly spaced samples of viridis, from near to far.
const RAMP = ["#fde725", "#addc30", "#5ec962", "#28ae80", "#21918c", "#2c728e", "#3b528b", "#472d7b", "#440154"];

function canvasOf(width, height) {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
}

export function shadeScale() {
  const scale = canvasOf(256, 1);
  scale.fillStyle = scale.createLinearGradient(0, 0, 256, 0);
  RAMP.forEach((colour, at) => scale.fillStyle.addColorStop(at / (RAMP.length - 1), colour));
  scale.fillRect(0, 0, 256, 1);
  return { address: scale.canvas.toDataURL(), pixels: new Uint32Array(scale.getImageData(0, 0, 256, 1).data.buffer) };
}

/** Cells are enlarged here, since printing would blur a picture with one pixel a cell. */
export function cellImage(heat, scale) {
  const { side } = heat;
  const shade = (at) => Math.round(255 * cellShare(heat, Math.floor(at / side), at % side));
  const pixels = new Uint32Array(side * side).map((_, at) => scale.pixels[shade(at)]);
  const cells = canvasOf(side, side);
  cells.putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), side), 0, 0);
  const size = side * Math.ceil(800 / side);
  const enlarged = canvasOf(size, size);
  enlarged.imageSmoothingEnabled = false;
  enlarged.drawImage(cells.canvas, 0, 0, size, size);
  return svg("image", { href: enlarged.canvas.toDataURL() });
}
