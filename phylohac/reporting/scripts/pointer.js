// Hovering, dragging, and the keys that do what a drag does.

import { byId, clamp, html } from "./dom.js";

function placeIn(element, event) {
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

/** Call `move(x, y)`, with the place within `frame`, for as long as `handle` is held. */
export function onDrag(handle, frame, move) {
  handle.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    handle.setPointerCapture(event.pointerId);
    move(...placeIn(frame, event));
  });
  handle.addEventListener("pointermove", (event) => {
    if (handle.hasPointerCapture(event.pointerId)) move(...placeIn(frame, event));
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
