// Two trees face to face, with a link for each taxon and the clades in conflict marked.

import { branches, headBand, inView, nodeAt } from "./branches.js";
import { byId, clamp, counted, INK, line, MUTED, picture, pixel, squeezed } from "./dom.js";
import { roomForNames, tipNamedAt, tipNames } from "./names.js";
import { onHover, onPick } from "./pointer.js";
import { Rows } from "./rows.js";
import { follow, state } from "./state.js";
import { supportMarks } from "./support.js";

const TITLE_HEIGHT = 32;
const NARROWEST_FOR_TWO_NAMES = 560;

function conflictMarks(side, frame, x) {
  const nodes = side.conflicts.filter((node) => inView(side, node, frame));
  const place = (node) => `M${pixel(x(side.x[node]))} ${pixel(frame.y(side.y[node]))}`;
  const stems = nodes.map((node) => `${place(node)}H${pixel(x(side.x[side.parent[node]]))}`);
  const width = clamp(frame.pitch / 5, 1.2, 3);
  const colour = state.data.conflictColour;
  return [
    line(stems.join(""), colour, width),
    line(nodes.map((node) => `${place(node)}h0`).join(""), colour, 3 * width, { "stroke-linecap": "round", class: "conflicts" }),
  ];
}

function taxonLinks({ left, links }, frame, from, to) {
  const [plain, found] = [[], []];
  links.forEach((other, row) => {
    if (Math.max(row, other) < frame.first || Math.min(row, other) >= frame.stop) return;
    const d = `M${from} ${pixel(frame.y(row))}L${to} ${pixel(frame.y(other))}`;
    (left.names[left.tips[row]] === state.current ? found : plain).push(d);
  });
  return [line(plain.join(""), MUTED, clamp(frame.pitch / 10, 0.04, 1)), line(found.join(""), INK, 2.5)];
}

/** Where things stand across a picture of this width. */
function tangleColumns(width) {
  const bothNamed = width >= NARROWEST_FOR_TWO_NAMES;
  const room = roomForNames(width * (bothNamed ? 0.2 : 0.36));
  const tips = 0.38 * (width - (room + 16) * (bothNamed ? 2 : 1));
  const leftX = (share) => 6 + share * (tips - 6);
  return { bothNamed, room, tips, otherTips: width - tips, leftX, rightX: (share) => width - leftX(share) };
}

function paintTanglegram(frame) {
  const { tangle } = state.method;
  const { left, right } = tangle;
  const { bothNamed, room, tips, otherTips, leftX, rightX } = tangleColumns(frame.width);
  const title = (side, x, more) => squeezed(side.title, x, 12, 0.42 * frame.width, { "font-weight": 600, ...more });
  const half = (side, x) => [branches(side, frame, x), conflictMarks(side, frame, x), supportMarks(side, frame, x)].flat();
  return picture(
    frame.width,
    frame.height,
    taxonLinks(tangle, frame, tips + room + 16, otherTips - (bothNamed ? room + 16 : 5)),
    half(left, leftX),
    half(right, rightX),
    tipNames(left, frame, tips + 8, room),
    bothNamed && tipNames(right, frame, otherTips - 8, room, { backward: true }),
    headBand(frame),
    title(left, 5, {}),
    title(right, frame.width - 5, { "text-anchor": "end" }),
  );
}

/** The half that is under the pointer, and its node there or -1. */
function tangleNodeAt(frame, px, py) {
  const { left, right } = state.method.tangle;
  const { bothNamed, tips, otherTips, leftX, rightX } = tangleColumns(frame.width);
  const [side, x] = px < (bothNamed ? frame.width / 2 : otherTips) ? [left, leftX] : [right, rightX];
  if (py < frame.head) return [side, -1];
  return [side, px > tips && px < otherTips ? (tipNamedAt(side, frame, py) ?? -1) : nodeAt(side, frame, x, px, py)];
}

export function setUpTanglegram() {
  const rows = new Rows(byId("tanglegram"), TITLE_HEIGHT, paintTanglegram);
  follow(["search"], () => rows.draw(state.method.tangle.links.length));
  onHover(rows.pane, (x, y) => {
    const [side, node] = tangleNodeAt(rows.frame, x, y);
    if (node < 0) return null;
    return [side.names[node] ?? counted(side.size[node], "taxon", "taxa"), node in side.support && `Support: ${side.support[node]}`];
  });
  onPick(rows.pane, (x, y) => {
    const [side, node] = tangleNodeAt(rows.frame, x, y);
    return side.names[node];
  });
  return rows.revealing(() => state.method.tangle.left);
}
