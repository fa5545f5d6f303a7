// What the reader has chosen, and the views that follow it.

export const state = {
  data: null,
  method: null,
  /** The cut: its number of clusters, its place in `method.cuts`, and any threshold that set it. */
  k: 1,
  step: 0,
  threshold: null,
  /** The k or threshold that the reader asked for. */
  wanted: null,
  /** Each tip's cluster, from 1. */
  clusters: null,
  /** The names that match the search, and the one that is in view. */
  matches: new Set(),
  current: null,
  /** Colour has one meaning at a time: the metadata if this is set, or else the clusters. */
  byGroup: false,
  printing: false,
};

const PAUSE_IN_MILLISECONDS = 200;

const views = [];
const stale = new Set();

/**
 * Draw a view again whenever one of its topics changes: the cut, the search, or a threshold that
 * leaves the clusters as they were. A costly view names its element, and while that is out of
 * sight it waits for a pause, so that a drag stays smooth.
 */
export function follow(topics, draw, element) {
  const view = { topics, draw, visible: true, timer: 0 };
  views.push(view);
  if (element) new IntersectionObserver((entries) => (view.visible = entries.at(-1).isIntersecting)).observe(element);
}

export function drawStale() {
  const due = [...stale];
  stale.clear();
  due.forEach((draw) => draw());
}

export function drawSoon(draw) {
  if (stale.size === 0) requestAnimationFrame(drawStale);
  stale.add(draw);
}

/** A change of layout concerns every view. */
export function changed(topic) {
  for (const view of views.filter(({ topics }) => topic === "layout" || topics.includes(topic))) {
    clearTimeout(view.timer);
    if (topic === "layout" || view.visible) drawSoon(view.draw);
    else view.timer = setTimeout(() => drawSoon(view.draw), PAUSE_IN_MILLISECONDS);
  }
}

export const colourOf = (cluster) => state.data.colours[(cluster - 1) % state.data.colours.length];
export const groupColour = (group) => state.method.groups.colours[group] ?? state.data.neutralColour;
export const tipColour = (tip) =>
  state.byGroup ? groupColour(state.method.groups.ofTip[tip]) : colourOf(state.clusters[tip]);

/** The lines of a taxon's tooltip. */
export function describeTaxon(tip) {
  const { tree, groups } = state.method;
  const group = groups && `${groups.title}: ${groups.labels[groups.ofTip[tip]] ?? "no value"}`;
  return [tree.names[tip], state.clusters && `Cluster: ${state.clusters[tip]}`, group];
}
