// Bringing a taxon into view: in each picture, and on the screen.

import { byId } from "./dom.js";
import { drawStale, pick, state } from "./state.js";

const CLEARANCE = 20;

/** Scroll the page only if this height in the element is off the screen, or behind something. */
export function bringOnScreen(element, y) {
  const [box, card] = [element, byId("taxon")].map((each) => each.getBoundingClientRect());
  const top = document.querySelector(".toolbar").offsetHeight + CLEARANCE;
  const bottom = (card.height && card.left < box.right ? card.top : innerHeight) - CLEARANCE;
  if (box.top + y < top || box.top + y > bottom) scrollBy(0, box.top + y - (top + bottom) / 2);
}

function isBeingRead(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top < innerHeight / 2 && innerHeight / 2 < bottom;
}

/** Each picture has its `element`, and `reveal(name)` scrolls it and gives the name's height there. */
export function revealIn(pictures) {
  const places = pictures.map(({ element, reveal }) => ({ element, y: reveal(state.current) }));
  return places.filter(({ y }) => y !== undefined);
}

/** The screen stays with the picture that is being read, or else goes to the first. */
export function goToTaxon(pictures, name) {
  pick(name);
  drawStale();
  const places = revealIn(pictures);
  const { element, y } = places.find((place) => isBeingRead(place.element)) ?? places[0];
  bringOnScreen(element, y);
}
