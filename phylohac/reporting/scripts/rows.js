// A picture with a row for each tip, which zooms and scrolls. Only the rows in view are drawn.

import { clamp } from "./dom.js";
import { drawSoon, state } from "./state.js";

export const NAME_PITCH = 14;
const WIDEST_PITCH = 28;
const SCREEN_HEIGHT = 680;
const PAPER_HEIGHT = 800;
const PAPER_WIDTH = 700;
const MOST_ROWS_IN_FULL = 64;
const FOOT = 8;

/** The rows of `count` from `top` pixels down, under a heading that is `head` pixels high. */
export function frameOf(count, width, height, head, pitch, top = 0) {
  const every = Math.ceil((pitch < NAME_PITCH ? 1.15 * NAME_PITCH : 1) / pitch);
  const first = Math.max(0, Math.floor(top / pitch));
  const stop = Math.min(count, Math.ceil((top + height - head) / pitch));
  const named = [];
  for (let row = first; row < stop; row += 1) if (row % every === every >> 1) named.push(row);
  const y = (row) => head + (row + 0.5) * pitch - top;
  return { width, height, head, pitch, every, first, stop, named, y };
}

export const wholeFrame = (count, width, head, pitch) =>
  frameOf(count, width, Math.ceil(head + count * pitch + FOOT), head, pitch);

export class Rows {
  /** `figure` holds the zoom buttons and the scroller; `paint(frame)` returns the picture. */
  constructor(figure, head, paint) {
    Object.assign(this, { figure, head, paint, zoom: 1, count: 1, frame: null });
    this.scroller = figure.querySelector(".scroller");
    this.pane = figure.querySelector(".pane");
    this.repaint = () => this.draw(this.count);
    this.scroller.addEventListener("scroll", () => drawSoon(this.repaint));
    for (const button of figure.querySelectorAll("[data-zoom]")) {
      button.addEventListener("click", () => this.zoomBy(Number(button.dataset.zoom)));
    }
    this.scroller.addEventListener("keydown", (event) => {
      const factor = { "+": 2, "=": 2, "-": 0.5, 0: 0 }[event.key];
      if (factor !== undefined && !event.ctrlKey && !event.metaKey) this.zoomBy(factor);
    });
    this.scroller.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
  }

  /** The pitch at which all rows are in view. */
  get fittingPitch() {
    const pitch = Math.min(WIDEST_PITCH, (state.printing ? PAPER_HEIGHT : SCREEN_HEIGHT) / this.count);
    return this.count <= MOST_ROWS_IN_FULL ? Math.max(pitch, NAME_PITCH) : pitch;
  }

  get pitch() {
    return this.fittingPitch * this.zoom;
  }

  onWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const y = event.clientY - this.scroller.getBoundingClientRect().top - this.head;
    this.zoomBy(Math.exp(-clamp(event.deltaY, -50, 50) / 100), y);
  }

  /** The row that is `y` pixels below the heading stays where it is. */
  zoomBy(factor, y = (this.frame.height - this.head) / 2) {
    const row = (this.scroller.scrollTop + y) / this.pitch;
    this.zoom = clamp(this.zoom * factor, 1, this.count > MOST_ROWS_IN_FULL ? WIDEST_PITCH / this.fittingPitch : 1);
    this.scrollTo(row * this.pitch - y);
  }

  /** Bring a row to the middle, at a size at which every name shows. */
  reveal(row) {
    this.zoom = Math.max(this.zoom, this.fittingPitch < NAME_PITCH ? 18 / this.fittingPitch : 1);
    this.scrollTo((row + 0.5) * this.pitch - (this.frame.height - this.head) / 2);
  }

  scrollTo(top) {
    this.resize();
    this.scroller.scrollTop = top;
    drawSoon(this.repaint);
  }

  resize() {
    const height = Math.ceil(this.head + this.count * this.fittingPitch + FOOT);
    const hidden = Math.ceil(this.count * (this.pitch - this.fittingPitch));
    this.figure.style.setProperty("--shown", `${height}px`);
    this.figure.style.setProperty("--whole", `${height + hidden}px`);
    return height;
  }

  draw(count) {
    this.count = count;
    if (state.printing) {
      this.frame = wholeFrame(count, PAPER_WIDTH, this.head, this.fittingPitch);
    } else {
      const height = this.resize();
      const { clientWidth, scrollTop } = this.scroller;
      this.frame = frameOf(count, clientWidth, height, this.head, this.pitch, scrollTop);
    }
    this.pane.querySelector("svg").replaceWith(this.paint(this.frame));
    this.figure.querySelector(".zoom").hidden = count <= MOST_ROWS_IN_FULL;
    const thinned = this.figure.querySelector(".thinned");
    thinned.hidden = this.frame.every === 1;
    thinned.textContent = `One name in ${this.frame.every} is shown.`;
  }
}
