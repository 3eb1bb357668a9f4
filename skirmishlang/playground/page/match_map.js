// The board of a game under way. It draws what Python sends, and reports where it is clicked.

import { all, byId, picture } from "./dom.js";
import { inchesAt, indexOf, modelAt, modelsIn, showMap } from "./maps.js";
import { Zoom } from "./zoom.js";

const SLACK = { mouse: 7, touch: 16 }; // A click may miss by so many pixels.
const NARROW = 600; // On a board of fewer pixels, the map zooms in on what is asked.
const FINGER = 26; // It zooms until the smallest base is this wide.
const KEY_STEP = 12;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const holder = byId("match-map");
const callout = byId("callout");
const zoom = new Zoom(holder, () => (placeCallout(), thinOutBadges()));
let drawn = null;
let cursor = null; // The arrow keys have moved it to this point of the map.

// `onClick` and `onPoint` are given a spot. `onPoint` is given null when the mouse leaves.
export const board = { onClick: () => {}, onPoint: () => {} };

const keepsWhole = () => byId("zoom-all").ariaPressed === "true";
const map = () => holder.firstChild;
const layer = (name) => holder.querySelector(`.layer-${name}`);
export const drawLayer = (name, markup) => layer(name).replaceChildren(...picture(markup));

export function clearBoard() {
  drawn = cursor = null;
  holder.replaceChildren();
  zoom.showAll();
}

export function drawBoard(view) {
  const isNew = view.step !== drawn?.step;
  drawn = view;
  if (isNew) {
    showMap(holder, view.map);
    const layers = (...names) => picture(names.map((it) => `<g class="layer-${it}"/>`).join(""));
    holder.querySelector(".under").prepend(...layers("spots"));
    holder.querySelector(".over").append(...layers("preview", "plan", "marks", "badges", "cursor"));
    drawLayer("marks", view.marks);
    for (const index of view.entries.flatMap(({ terrain }) => terrain))
      holder.querySelector(`[data-terrain="${index}"]`).classList.add("target");
    zoom.adopt();
    if (holder.clientWidth < NARROW) follow(view);
    drawCursor();
  }
  holder.classList.toggle("wants-a-place", view.wants_a_place);
  for (const look of ["concerned", "ready", "target", "picked"]) {
    all(`.model.${look}`, holder).forEach((each) => each.classList.remove(look));
    for (const model of modelsIn(holder, view.rings[look] ?? [])) ring(model, look);
  }
  for (const [number, { is_picked }] of view.entries.entries())
    for (const each of shownFor(number)) each.classList.toggle("proposed", Boolean(is_picked));
  drawLayer("preview", "");
  drawLayer("plan", view.plan);
  placeCallout();
}

function follow({ focus, grain }) {
  if (focus.length && !keepsWhole()) zoom.showAround(focus, FINGER * 1.4, FINGER / grain);
  else zoom.showAll();
}

function ring(model, look) {
  const base = model.querySelector(".base");
  if (!base) return;
  model.classList.add(look);
  if (model.querySelector(".ring")) return;
  const { width, height } = base.getBBox();
  const size = Math.min(width, height);
  const rim = Math.max(Math.min(9, size / 2.5), size / 6);
  const [across, deep] = [width + rim, height + rim];
  const round = base.querySelector("rect") ? 4 : across;
  base.prepend(
    ...picture(
      `<rect class="ring" x="${-across / 2}" y="${-deep / 2}" width="${across}" height="${deep}" rx="${round}"/>`,
    ),
  );
}

const shownFor = (number) => [
  ...modelsIn(holder, drawn.entries[number].models),
  ...all(`[data-entry="${number}"]`, holder),
];

export function light(number) {
  all(".lit", holder).forEach((each) => each.classList.remove("lit"));
  if (drawn?.entries[number]) shownFor(number).forEach((each) => each.classList.add("lit"));
}

// Writes the odds of an entry above the first of its models.
export function addBadge(number, words) {
  const [model] = modelsIn(holder, drawn.entries[number].models);
  const base = model?.querySelector(".base");
  if (!base) return;
  const { e: x, f: y } = model.transform.baseVal[0].matrix;
  // This goes by the map's own units, since the odds may come while the board is out of sight.
  const { width, height } = base.getBBox();
  const { b, d } = base.transform.baseVal[0]?.matrix ?? new DOMMatrix();
  const top = y - (Math.abs(b) * width + Math.abs(d) * height) / 2;
  const [badge] = picture(
    `<g transform="translate(${x} ${top})"><text class="chance pinned" y="-3"/></g>`,
  );
  badge.firstChild.textContent = words;
  layer("badges").append(badge);
  thinOutBadges();
}

// One that would overlap another waits for a closer zoom. Its button has the odds all the same.
function thinOutBadges() {
  const boxes = all("text.chance", holder).map((each) => [each, each.getBoundingClientRect()]);
  const kept = [];
  for (const [badge, a] of boxes) {
    const isCovered = kept.some(
      (b) => a.left < b.right + 3 && b.left < a.right + 3 && a.top < b.bottom && b.top < a.bottom,
    );
    badge.style.visibility = isCovered ? "hidden" : "";
    if (!isCovered) kept.push(a);
  }
}

const onScreen = ({ x, y }) => new DOMPoint(x, y).matrixTransform(map().getScreenCTM());

// It goes under or over the piece that is asked about, and else wherever it hides the least.
function placeCallout() {
  if (!drawn || !callout.firstChild || !holder.clientWidth) return;
  const frame = holder.getBoundingClientRect();
  callout.style.left = callout.style.top = 0;
  const { width, height } = callout.getBoundingClientRect();
  const boxOf = (each) => each.getBoundingClientRect();
  const wanted = all(".model:is(.picked, .concerned, .target, .ready), .mark", holder).map(boxOf);
  const chief = all(".model.picked", holder).map(boxOf);
  const others = all(".model", holder).map(boxOf);
  const around = chief.length ? chief : all(".model.concerned", holder).map(boxOf);
  const [low, high] = [frame.bottom - height - 6, frame.top + 6];
  let places = [low, high].map((top) => [frame.left + (frame.width - width) / 2, top]);
  if (around.length) {
    const edge = (name, most) => most(...around.map((each) => each[name]));
    const left = (edge("left", Math.min) + edge("right", Math.max) - width) / 2;
    const [under, over] = [edge("bottom", Math.max) + 14, edge("top", Math.min) - height - 14];
    places = [[left, under], [left, over], ...places];
  }
  const covered = (boxes, [x, y]) =>
    boxes.filter(
      (it) => it.left < x + width && x < it.right && it.top < y + height && y < it.bottom,
    ).length;
  const cost = (at) =>
    1000 * covered([boxOf(byId("zoom")), ...chief], at) +
    100 * covered(wanted, at) +
    Math.min(1, covered(others, at));
  const [[left, top]] = places
    .map(([x, y]) => [
      Math.max(frame.left + 4, Math.min(x, frame.right - width - 4)),
      Math.max(high, Math.min(y, low)),
    ])
    .sort((a, b) => cost(a) - cost(b));
  Object.assign(callout.style, { left: `${left - frame.left}px`, top: `${top - frame.top}px` });
}

function spotAt(event) {
  const pointerType = event.pointerType === "touch" ? "touch" : "mouse";
  const { clientX, clientY, target } = event;
  const likely = drawn.wants_a_place ? ".model.target" : ".model:is(.ready, .target)";
  return {
    at: inchesAt(map(), event),
    model: indexOf(modelAt(map(), { clientX, clientY, target, pointerType }, likely), "model"),
    terrain: indexOf(target.closest("[data-terrain]"), "terrain"),
    slack: SLACK[pointerType] / zoom.scale / map().dataset.scale,
    is_corner: Boolean(event.shiftKey),
  };
}

// Not every browser tells a click's kind of pointer, so it is taken from the pointer itself.
let lastPointer = "mouse";
holder.onpointerdown = ({ pointerType }) => (lastPointer = pointerType);
holder.onclick = ({ clientX, clientY, target, shiftKey }) => {
  if (!drawn || zoom.wasDragged) return;
  cursor = null;
  drawCursor();
  board.onClick(spotAt({ clientX, clientY, target, shiftKey, pointerType: lastPointer }));
};
holder.onpointermove = (event) => {
  if (drawn && event.pointerType === "mouse" && !event.buttons) board.onPoint(spotAt(event));
};
holder.onpointerleave = () => board.onPoint(null);

function drawCursor() {
  const cross = '<path class="cursor pinned" d="M-14 0h9M5 0h9M0-14v9M0 5v9"/>';
  drawLayer(
    "cursor",
    cursor ? `<g transform="translate(${cursor.x} ${cursor.y})">${cross}</g>` : "",
  );
}

function spotAtTheCursor(shiftKey) {
  const { x: clientX, y: clientY } = onScreen(cursor);
  const under = document.elementsFromPoint(clientX, clientY).find((each) => holder.contains(each));
  return spotAt({ clientX, clientY, target: under ?? holder, shiftKey, pointerType: "mouse" });
}

holder.onkeydown = (event) => {
  const { key, shiftKey } = event;
  if (!drawn || event.ctrlKey || event.metaKey || event.altKey) return;
  if (Object.hasOwn(ARROWS, key)) {
    const { width, height } = holder.querySelector(".board").getBBox();
    const [x, y] = drawn.beside ?? drawn.focus[0] ?? [width / 2, height / 2];
    const [dx, dy] = ARROWS[key].map((each) => (each * KEY_STEP) / zoom.scale);
    cursor ??= { x, y };
    cursor.x = Math.max(0, Math.min(width, cursor.x + dx));
    cursor.y = Math.max(0, Math.min(height, cursor.y + dy));
    zoom.reveal(cursor);
    drawCursor();
    board.onPoint(spotAtTheCursor(false));
  } else if ((key === "Enter" || key === " ") && cursor) board.onClick(spotAtTheCursor(shiftKey));
  else if (key === "+" || key === "=" || key === "-") zoom.by(key === "-" ? 1 / 1.5 : 1.5);
  else return;
  event.preventDefault();
};

byId("zoom-in").onclick = () => zoom.by(1.5);
byId("zoom-out").onclick = () => zoom.by(1 / 1.5);
byId("zoom-all").onclick = ({ target }) => {
  target.ariaPressed = String(holder.clientWidth < NARROW && !keepsWhole());
  if (holder.clientWidth < NARROW) follow(drawn);
  else zoom.showAll();
};
