// The board beside the text, on which pieces can be dragged.

import { found, onBoard } from "./checking.js";
import { all, byId, element, picture } from "./dom.js";
import { listMistakes, notify, telling } from "./notices.js";
import { inchesAt, indexOf, modelAt, modelsIn, pictureAt, showMap } from "./maps.js";
import { desk } from "./python.js";
import { work } from "./work.js";

const LEAST_PIXELS = 4; // A shorter drag is a click.
const NO_BATTLE = "These rules have no battle yet. “New file” starts a scenario.";
const NO_BOARD = {
  campaign: "A campaign has a board for each battle. Start a season of it under “Play”.",
  force: "A force has no board of its own. “Play” says how it comes to fight.",
};
const holder = byId("board-map");
let drawnAt = null; // The map shows this revision of the work.
let held = null;

const say = (words) => holder.replaceChildren(element("p", { className: "empty" }, words));

onBoard((board) => {
  const errors = found.mistakes.filter(({ severity }) => severity === "error");
  listMistakes(byId("board").querySelector(".mistakes"), board ? [] : errors.slice(0, 1));
  holder.classList.toggle("stale", !board);
  byId("board-notes").hidden = !board;
  if (!board) {
    if (!errors.length) say(NO_BOARD[found.kinds[work.main]] ?? NO_BATTLE);
    else if (!holder.querySelector("svg")) say("The board will show once the mistakes are mended.");
    return;
  }
  [drawnAt, held] = [work.revision, null];
  showMap(holder, board.map);
  for (const model of modelsIn(holder, board.deployed)) model.classList.add("deployed");
  byId("deployed-note").hidden = !board.deployed.length;
  byId("forces").replaceChildren(...board.sides.map(force));
});

work.on("opened", () => {
  say("Setting out the table…");
  byId("board-notes").hidden = true;
});

function force({ name, units }) {
  const entry = (unit) =>
    element(
      "li",
      {},
      picture(unit.chip),
      ` ${unit.name}`,
      element(
        "span",
        { className: "faint" },
        unit.models > 1 && ` ×${unit.models}`,
        !unit.is_on_board && " (off the board)",
      ),
    );
  return element(
    "div",
    { className: "card" },
    element("h3", {}, name),
    element("ul", {}, units.map(entry)),
  );
}

function pieceAt(event) {
  const map = holder.querySelector("svg");
  if (!map || drawnAt !== work.revision) return null;
  return modelAt(map, event) ?? event.target.closest("[data-terrain]");
}

// A touch on a piece drags it, and any other scrolls the page.
holder.addEventListener("touchstart", (event) => held && event.preventDefault(), {
  passive: false,
});

holder.addEventListener("pointerdown", (event) => {
  const piece = event.isPrimary && event.button === 0 && !held && pieceAt(event);
  if (!piece) return;
  const map = piece.ownerSVGElement;
  const alone = byId("alone").checked !== event.shiftKey;
  const { unit } = piece.dataset;
  const movers = unit && !alone ? all(`[data-unit="${unit}"]`, map) : [piece];
  held = { piece, map, alone, movers, start: event, from: inchesAt(map, event) };
  holder.setPointerCapture(event.pointerId);
  event.preventDefault();
});

function slide(movers, x, y) {
  for (const each of movers) {
    each.style.translate = `${x}px ${y}px`;
    each.classList.toggle("held", Boolean(x || y));
  }
}

holder.addEventListener("pointermove", (event) => {
  if (held?.start.pointerId !== event.pointerId) return;
  const [from, to] = [held.start, event].map((each) => pictureAt(held.map, each));
  slide(held.movers, to.x - from.x, to.y - from.y);
});

holder.addEventListener("pointercancel", () => {
  if (held) slide(held.movers, 0, 0);
  held = null;
});

holder.addEventListener(
  "pointerup",
  telling(async (event) => {
    if (held?.start.pointerId !== event.pointerId) return;
    const { piece, map, alone, movers, start, from } = held;
    const { revision } = work;
    held = null;
    try {
      if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < LEAST_PIXELS) {
        return notify(piece.querySelector("title").textContent);
      }
      drawnAt = null;
      const sort = piece.dataset.model ? "model" : "terrain";
      const move = {
        piece: sort,
        index: indexOf(piece, sort),
        start: from,
        end: inchesAt(map, event),
        alone,
      };
      const { file, text } = await desk.ask("drag", { work: work.content, ...move });
      if (revision !== work.revision) return;
      work.show(file);
      work.write(file, text);
    } finally {
      if (revision === work.revision) {
        slide(movers, 0, 0);
        drawnAt = revision;
      }
    }
  }),
);
