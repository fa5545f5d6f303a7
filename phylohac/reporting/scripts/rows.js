// A picture with a row for each tip, which zooms and scrolls. Only the rows in view are drawn.

import { clamp } from "./dom.js";
import { placeIn } from "./pointer.js";
import { drawSoon, state } from "./state.js";

export const NAME_PITCH = 14;
const WIDEST_PITCH = 28;
const SCREEN_HEIGHT = 680;
const PAPER_HEIGHT = 800;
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
  return { width, height, head, pitch, top, every, first, stop, named, y };
}

export const wholeFrame = (count, width, head, pitch, foot = FOOT) =>
  frameOf(count, width, Math.ceil(head + count * pitch + foot), head, pitch);

export class Rows {
  paperWidth = 700;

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

  /** The room below the rows. */
  get foot() {
    return FOOT;
  }

  /** How far below the heading the middle of the rows is. */
  get middle() {
    return (this.count * this.fittingPitch) / 2;
  }

  get canZoom() {
    return this.fittingPitch < NAME_PITCH;
  }

  onWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoomBy(Math.exp(-clamp(event.deltaY, -50, 50) / 100), placeIn(this.scroller, event));
  }

  /** The row at this `place` in the picture, or else in its middle, stays where it is. */
  zoomBy(factor, place) {
    const y = place ? place[1] - this.head : this.middle;
    const row = (this.scroller.scrollTop + y) / this.pitch;
    this.zoom = clamp(this.zoom * factor, 1, this.canZoom ? WIDEST_PITCH / this.fittingPitch : 1);
    this.scrollTo(row * this.pitch - y);
  }

  /** Zoom in until every name shows. */
  enlarge() {
    if (this.canZoom) this.zoom = Math.max(this.zoom, 18 / this.fittingPitch);
    this.resize();
  }

  /** Bring a row as near the middle as it can come, and give its height in the picture. */
  centre(row) {
    this.scrollTo((row + 0.5) * this.pitch - this.middle);
    return this.head + (row + 0.5) * this.pitch - this.scroller.scrollTop;
  }

  /** What `revealIn` needs, given a function for the tree whose rows these are. */
  revealing(treeShown) {
    const reveal = (name) => {
      const tree = treeShown();
      if (!tree.tipOf.has(name)) return undefined;
      this.enlarge();
      return this.centre(tree.y[tree.tipOf.get(name)]);
    };
    return { element: this.scroller, reveal };
  }

  scrollTo(top) {
    this.resize();
    this.scroller.scrollTop = top;
    drawSoon(this.repaint);
  }

  resize() {
    const height = Math.ceil(this.head + this.count * this.fittingPitch + this.foot);
    const hidden = Math.ceil(this.count * (this.pitch - this.fittingPitch));
    this.figure.style.setProperty("--shown", `${height}px`);
    this.figure.style.setProperty("--hidden", `${hidden}px`);
    return height;
  }

  draw(count) {
    this.count = count;
    if (state.printing) {
      this.frame = wholeFrame(count, this.paperWidth, this.head, this.fittingPitch, this.foot);
    } else {
      if (!this.canZoom) this.zoom = 1;
      const height = this.resize();
      const { clientWidth, scrollTop } = this.scroller;
      this.frame = frameOf(count, clientWidth, height, this.head, this.pitch, scrollTop);
    }
    this.pane.querySelector("svg").replaceWith(this.paint(this.frame));
    this.figure.querySelector(".zoom").hidden = !this.canZoom;
    const thinned = this.figure.querySelector(".thinned");
    thinned.hidden = this.frame.every === 1;
    thinned.textContent = `One name in ${this.frame.every} is shown.`;
  }
}
