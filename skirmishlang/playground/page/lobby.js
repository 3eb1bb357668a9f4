// What Play shows when nothing is under way: the games and seasons that are kept.

import { button, byId, element } from "./dom.js";
import { allGames, discardGame, keeperOf, keptGames } from "./games.js";
import { closeMatch, makeRoom, openMatch } from "./match.js";
import { notify, telling } from "./notices.js";
import { desk, Stopped } from "./python.js";
import { onPane } from "./tabs.js";
import { work } from "./work.js";

const BOTS = {
  standard: "the standard bot",
  general: "a bot that works out the rules for itself",
  guided: "a bot that improves on the tactics",
  search: "a bot that thinks hard (slow)",
  instinct: "a simple bot",
  random: "a bot that plays at random",
};
const lobby = byId("lobby");
const result = byId("lobby-note");
const introduction = [...result.children];
const justDeleted = new Set(); // Each keeps its place in the list, so that no other slides into it.
const shelves = [];
const listeners = [];
let visit = 0; // What is ready after the lobby has been set afresh is not opened.

export const botChoices = (names) =>
  names.map((name) => [name, Object.hasOwn(BOTS, name) ? BOTS[name] : `“${name}” tactics`]);

// A shelf has a `noun`, and `all`, `open`, `discard` and `restore` for its records.
export const addShelf = (shelf) => shelves.unshift(shelf);
export const onLobby = (listener) => listeners.push(listener);

export function showLobby(results = introduction) {
  visit += 1;
  for (const listener of listeners) listener();
  closeMatch();
  lobby.hidden = lobby.inert = false;
  result.replaceChildren(...results);
  justDeleted.clear();
  listKept();
}

// The lobby waits while `prepare` is at work, and then gives way to the screen.
export async function showInstead(screen, prepare) {
  showLobby([element("p", { className: "empty", role: "status" }, "Setting up…")]);
  const begun = visit;
  lobby.inert = true;
  try {
    const made = await prepare();
    if (begun !== visit) throw new Stopped();
    [lobby.hidden, screen.hidden] = [true, false];
    makeRoom();
    return made;
  } finally {
    if (begun === visit) {
      lobby.inert = false;
      result.replaceChildren(...introduction);
    }
  }
}

// Opens the game that Python makes for a request, such as `match.begin` with a work and its people.
// `game` is its record, or for a new one what that is to hold besides the log.
export async function enterMatch(request, given, game = {}) {
  const view = await showInstead(byId("match"), () => desk.ask(request, given));
  const isKept = openMatch(view, { game, keep: keeperOf(game), leave: () => showLobby() });
  return { view, isKept };
}

export const startMatch = telling(enterMatch, byId("play-mistakes"));

export function resume(game) {
  const now = keptGames.read(game.id) ?? game;
  startMatch("match.resume", { log: now.log }, now);
}

const listKept = () => byId("games").replaceChildren(...shelves.map(listOf));

function listOf(shelf) {
  const { kept, deleted, unreadable } = shelf.all();
  const row = (record) => rowOf(shelf, record);
  const recent = deleted.filter(({ id }) => justDeleted.has(id));
  const older = deleted.filter(({ id }) => !justDeleted.has(id));
  const rows = [...kept, ...recent].sort((a, b) => b.changed - a.changed).map(row);
  return element(
    "div",
    {},
    rows.length > 0 && [element("h3", {}, `Your ${shelf.noun}s`), element("ul", {}, rows)],
    older.length > 0 &&
      element(
        "details",
        {},
        element("summary", {}, `Deleted ${shelf.noun}s (${older.length})`),
        element("ul", {}, older.map(row)),
      ),
    unreadable > 0 &&
      element(
        "p",
        { className: "faint" },
        `Some ${shelf.noun}s are damaged or from a newer playground. They are left as they are.`,
      ),
  );
}

function rowOf(shelf, record) {
  const { id, title, note, changed, deleted } = record;
  const when = new Date(changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const words = [element("b", {}, title), element("span", {}, note && `${note} · `, when)];
  const change = ({ detail }) => {
    if (detail > 1) return;
    if (!deleted) (shelf.discard(id), justDeleted.add(id));
    else if (!shelf.restore(id)) notify("There is no room for it.", { isTrouble: true });
    listKept();
    byId(`${shelf.noun}-${id}`)?.focus();
  };
  const open = () => shelf.open(record);
  const verb = deleted ? "Restore" : "Delete";
  return element(
    "li",
    {},
    element(
      "button",
      { type: "button", className: "tile", disabled: Boolean(deleted), onclick: open },
      words,
    ),
    Object.assign(button(verb, change), {
      id: `${shelf.noun}-${id}`,
      ariaLabel: `${verb} ${title}, ${when}`,
    }),
  );
}

addShelf({
  noun: "game",
  all: allGames,
  open: resume,
  discard: discardGame,
  restore: (id) => keptGames.restore(id),
});
onPane((name) => name === "play" && !lobby.hidden && listKept());
work.on("opened", () => {
  showLobby();
  byId("play-mistakes").replaceChildren();
});
