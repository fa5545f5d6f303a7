// Finding a taxon by part of its name.

import { byId } from "./dom.js";
import { changed, follow, pick, state } from "./state.js";

// Unicode does not take these letters apart, as it does ó and ź.
const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ŧ: "t", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ", "’": "'", _: " " };

const loosely = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[^ -^a-z]/gu, (letter) => PLAIN_LETTERS[letter] ?? letter);

/** The names that hold the text, from the top of the tree down, and the place of the best one. */
export function namesLike(text) {
  const { tree } = state.method;
  const wanted = loosely(text.trim());
  tree.looseNames ??= tree.names.map(loosely);
  const tips = wanted ? tree.tips.filter((tip) => tree.looseNames[tip].includes(wanted)) : [];
  const found = tips.map((tip) => tree.names[tip]);
  const exact = tips.findIndex((tip) => tree.looseNames[tip] === wanted);
  return { found, best: found.includes(text) ? found.indexOf(text) : Math.max(0, exact) };
}

/**
 * `goTo(name)` picks a taxon and brings it into view. Enter goes to the next match, and Shift+Enter
 * back. The function that is returned finds the matches again, in another tree.
 */
export function setUpSearch(goTo) {
  const field = byId("search");
  let found = [];

  function search() {
    const like = namesLike(field.value);
    found = like.found;
    state.matches = new Set(found);
    changed("search");
    return found[like.best];
  }

  field.addEventListener("input", () => {
    const best = search();
    if (best === undefined) pick(null);
    else goTo(best);
  });
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || found.length === 0) return;
    const at = found.indexOf(state.current);
    goTo(event.shiftKey ? found.at(Math.max(0, at) - 1) : found[(at + 1) % found.length]);
  });
  follow(["search"], () => {
    const at = found.indexOf(state.current);
    const status = at >= 0 ? `${at + 1} of ${found.length}` : `${found.length} found`;
    byId("search-status").textContent = field.value.trim() && (found.length ? status : "No match");
  });
  return search;
}
