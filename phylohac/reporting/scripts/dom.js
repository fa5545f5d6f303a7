// Making elements. Users' text only ever becomes a text node, so it cannot become markup.

export const INK = "#1f2933";
export const MUTED = "#5f6b76";
export const FAINT = "#c9cfd6";
export const HIGHLIGHT = "#ffe89e";
export const MARK = "#d1006f";
export const FONT = "system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif";
export const FONT_SIZE = 12;

export const byId = (id) => document.getElementById(id);
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
export const rounded = (value) => String(Number(value.toPrecision(4)));
export const precise = (value) => String(Number(value.toPrecision(6)));
export const pixel = (value) => Math.round(value * 10) / 10;
export const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(2)) if (child) element.append(child);
  return element;
}

export const html = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const line = (d, stroke, width = 1, more = {}) =>
  svg("path", { d, stroke, "stroke-width": width, fill: "none", ...more });

export const label = (text, x, y, more = {}) =>
  svg("text", { x: pixel(x), y: pixel(y), dy: "0.35em", ...more }, text);

/** A whole picture. It carries its own styles, so that it looks the same once downloaded. */
export function picture(width, height, ...children) {
  const style = { "font-family": FONT, "font-size": FONT_SIZE, style: "white-space: pre" };
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  return svg("svg", { ...size, ...style, fill: INK }, ...children);
}

/** Path data gathered by colour, since a few long paths draw faster than many short ones. */
export class Strokes extends Map {
  add(colour, d) {
    this.set(colour, (this.get(colour) ?? "") + d);
  }

  lines(width, more) {
    return [...this].map(([colour, d]) => line(d, colour, width, more));
  }
}

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${FONT_SIZE}px ${FONT}`;
export const textWidth = (text) => ruler.measureText(text).width;

/** The room that names need, judged by the longest few. */
const widths = new WeakMap();
export function widest(names) {
  if (!widths.has(names)) {
    const longest = [...names].sort((a, b) => b.length - a.length).slice(0, 200);
    widths.set(names, Math.ceil(Math.max(...longest.map(textWidth))));
  }
  return widths.get(names);
}

/** A label whose letters narrow if it would not fit. */
export function squeezed(text, x, y, room, more = {}) {
  const narrowed = textWidth(text) > room ? { textLength: pixel(room), lengthAdjust: "spacingAndGlyphs" } : {};
  return label(text, x, y, { ...narrowed, ...more });
}

export function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
