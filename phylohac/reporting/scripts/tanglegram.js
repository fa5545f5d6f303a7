// Two trees face to face, with a link for each taxon and the clades in conflict marked.

import { branches, headBand, inView, tipNames } from "./branches.js";
import { byId, clamp, fitted, INK, label, line, MUTED, picture, pixel, widest } from "./dom.js";
import { onHover } from "./pointer.js";
import { Rows } from "./rows.js";
import { follow, state } from "./state.js";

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

function paintTanglegram(frame) {
  const { tangle } = state.method;
  const { left, right } = tangle;
  const bothNamed = frame.width >= NARROWEST_FOR_TWO_NAMES;
  const room = Math.min(widest(left.names), frame.width * (bothNamed ? 0.2 : 0.36));
  const spare = frame.width - (room + 16) * (bothNamed ? 2 : 1);
  const [tips, otherTips] = [0.38 * spare, frame.width - 0.38 * spare];
  const leftX = (share) => 6 + share * (tips - 6);
  const rightX = (share) => frame.width - leftX(share);
  const title = (side, x, more) => label(fitted(side.title, 0.44 * frame.width), x, 12, { "font-weight": 600, "font-size": 13, ...more });
  return picture(
    frame.width,
    frame.height,
    taxonLinks(tangle, frame, tips + room + 16, otherTips - (bothNamed ? room + 16 : 5)),
    branches(left, frame, leftX),
    branches(right, frame, rightX),
    conflictMarks(left, frame, leftX),
    conflictMarks(right, frame, rightX),
    tipNames(left, frame, () => tips + 8, room),
    bothNamed && tipNames(right, frame, () => otherTips - 8, room, true),
    headBand(frame),
    title(left, 5, {}),
    title(right, frame.width - 5, { "text-anchor": "end" }),
  );
}

export function setUpTanglegram() {
  const rows = new Rows(byId("tanglegram"), TITLE_HEIGHT, paintTanglegram);
  follow(["search"], () => rows.draw(state.method.tangle.links.length));
  onHover(rows.pane, (x, y) => {
    const { width, head, pitch } = rows.frame;
    const side = state.method.tangle[x < width / 2 ? "left" : "right"];
    const tip = side.tips[Math.round((y - rows.frame.y(0)) / pitch)];
    return y > head && tip !== undefined && [side.names[tip]];
  });
  return (name) => {
    const { left } = state.method.tangle;
    if (left.names.includes(name)) rows.reveal(left.y[left.names.indexOf(name)]);
  };
}
