// Finding a taxon by part of its name.

import { byId } from "./dom.js";
import { changed, follow, state } from "./state.js";

const loosely = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase();

/** `reveal(tip)` brings a taxon into view. Enter goes to the next match, and Shift+Enter back. */
export function setUpSearch(reveal) {
  const field = byId("search");
  let found = [];
  let at = 0;

  function goTo(next) {
    at = (next + found.length) % found.length;
    state.current = state.method.tree.names[found[at]] ?? null;
    if (found.length) reveal(found[at]);
    changed("search");
  }

  function search() {
    const { names, tips } = state.method.tree;
    const wanted = loosely(field.value.trim());
    found = wanted ? tips.filter((tip) => loosely(names[tip]).includes(wanted)) : [];
    state.matches = new Set(found.map((tip) => names[tip]));
    const exact = found.findIndex((tip) => loosely(names[tip]) === wanted);
    const typed = found.findIndex((tip) => names[tip] === field.value);
    goTo(typed >= 0 ? typed : Math.max(0, exact));
  }

  field.addEventListener("input", search);
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter") goTo(at + (event.shiftKey ? -1 : 1));
  });
  follow(["cut", "search"], () => {
    const cluster = state.clusters ? `, cluster ${state.clusters[found[at]]}` : "";
    const status = found.length ? `${at + 1} of ${found.length}${cluster}` : "No match";
    byId("search-status").textContent = field.value.trim() && status;
  });
  return search;
}
