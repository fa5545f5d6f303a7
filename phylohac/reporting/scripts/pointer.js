// Hovering, dragging, and the keys that do what a drag does.

import { byId, clamp, html } from "./dom.js";
import { pick } from "./state.js";

// The pixels that a finger may stray when it means to stay.
const TREMOR = 8;

export function placeIn(element, event) {
  const box = element.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/** `describe(x, y)` gives the tooltip's lines, the first of them its heading, or nothing. */
export function onHover(element, describe) {
  const tooltip = byId("tooltip");
  const show = (event) => {
    const dragging = event.type === "pointermove" && event.buttons;
    const lines = dragging ? null : describe(...placeIn(element, event));
    tooltip.hidden = !lines;
    if (!lines) return;
    tooltip.replaceChildren(...lines.filter(Boolean).map((text) => html("div", {}, text)));
    const room = document.documentElement.clientWidth - tooltip.offsetWidth - 8;
    tooltip.style.left = `${clamp(event.clientX + 14, 8, room)}px`;
    tooltip.style.top = `${Math.min(event.clientY + 14, innerHeight - tooltip.offsetHeight - 8)}px`;
  };
  element.addEventListener("pointermove", show);
  element.addEventListener("click", show);
  element.addEventListener("pointerleave", () => (tooltip.hidden = true));
  addEventListener("scroll", () => (tooltip.hidden = true), true);
}

/** A click picks the taxon that `nameAt(x, y)` gives, if any. */
export function onPick(element, nameAt) {
  element.addEventListener("click", (event) => {
    if (event.target.matches("[role=slider]")) return; // A drag ends in a click.
    const name = nameAt(...placeIn(element, event));
    if (name !== undefined) pick(name);
  });
}

/**
 * Call `move(x, y)`, with the place within `frame`, while `handle` is dragged. A drag begins
 * sideways: a finger that goes up or down is scrolling the page, and must change nothing.
 */
export function onDrag(handle, frame, move) {
  let start = null;
  let isDragging = false;
  handle.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    handle.setPointerCapture(event.pointerId);
    [start, isDragging] = [event, false];
  });
  handle.addEventListener("pointermove", (event) => {
    if (!start || !handle.hasPointerCapture(event.pointerId)) return;
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY].map(Math.abs);
    isDragging ||= across > (event.pointerType === "mouse" ? 0 : Math.max(down, TREMOR));
    if (isDragging) move(...placeIn(frame, event));
  });
}

const SLIDER_KEYS = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
  Home: -Infinity,
  End: Infinity,
};

export function onSliderKey(slider, stepBy) {
  slider.addEventListener("keydown", (event) => {
    if (!(event.key in SLIDER_KEYS)) return;
    event.preventDefault();
    stepBy(SLIDER_KEYS[event.key]);
  });
}

/** The index below `count` whose `distance` is least, or -1 if none is within `reach`. */
export function nearest(count, distance, reach = Infinity) {
  let best = -1;
  let least = reach;
  for (let at = 0; at < count; at += 1) {
    const here = distance(at);
    if (here < least) [best, least] = [at, here];
  }
  return best;
}
