// Starts a game, or goes on with one of those that are kept.

import { onBoard } from "./checking.js";
import { button, byId, element } from "./dom.js";
import { allGames, discardGame, keeperOf, keptGames } from "./games.js";
import { closeMatch, openMatch } from "./match.js";
import { notify, telling } from "./notices.js";
import { desk } from "./python.js";
import { onPane } from "./tabs.js";
import { work } from "./work.js";

const FRIEND = "a friend"; // No bot has a space in its name.
const BOTS = {
  standard: "the standard bot",
  general: "a bot that works out the rules for itself",
  guided: "a bot that improves on the tactics",
  search: "a bot that thinks hard (slow)",
  instinct: "a simple bot",
  random: "a bot that plays at random",
};
const lobby = byId("lobby");
const form = lobby.querySelector("form");
const result = lobby.querySelector(".result");
const introduction = [...result.children];
const justDeleted = new Set(); // Each keeps its place in the list, so that no other slides into it.
let visit = 0; // A game that is ready after the lobby has been set afresh is not opened.

function fill(select, choices) {
  const { value } = select;
  select.replaceChildren(
    ...choices.map(([each, words]) => element("option", { value: each }, words)),
  );
  if (choices.some(([each]) => each === value)) select.value = value;
}

onBoard((board) => {
  if (!board) return;
  const sides = board.sides.filter((side) => !side.is_neutral);
  fill(
    form.elements.side,
    sides.map(({ name }) => [name, name]),
  );
  fill(form.elements.bot, [
    ...(board.has_own_players ? [["", "the scenario’s own tactics"]] : []),
    ...board.bots.map((name) => [
      name,
      Object.hasOwn(BOTS, name) ? BOTS[name] : `“${name}” tactics`,
    ]),
    [FRIEND, sides.length > 2 ? "friends at this screen" : "a friend at this screen"],
  ]);
});

function showLobby(results = introduction) {
  visit += 1;
  closeMatch();
  lobby.hidden = lobby.inert = false;
  result.replaceChildren(...results);
  justDeleted.clear();
  listGames();
}

// Opens the game that Python makes for a request, such as `match.begin` with a work and its people.
// `keep` is given the game's title, note and log after each answer, and says whether it kept them.
export const startMatch = telling(async (request, given, keep = keeperOf()) => {
  showLobby([element("p", { className: "empty", role: "status" }, "Setting up…")]);
  const begun = visit;
  lobby.inert = true;
  try {
    const view = await desk.ask(request, given);
    if (begun !== visit) return;
    lobby.hidden = true;
    openMatch(view, { keep, leave: () => showLobby() });
  } finally {
    if (begun === visit) {
      lobby.inert = false;
      result.replaceChildren(...introduction);
    }
  }
}, byId("play-mistakes"));

function listGames() {
  const { kept, deleted, unreadable } = allGames();
  const recent = deleted.filter(({ id }) => justDeleted.has(id));
  const older = deleted.filter(({ id }) => !justDeleted.has(id));
  const rows = [...kept, ...recent].sort((a, b) => b.changed - a.changed).map(gameRow);
  byId("games").replaceChildren(
    element(
      "div",
      {},
      rows.length > 0 && [element("h3", {}, "Your games"), element("ul", {}, rows)],
      older.length > 0 &&
        element(
          "details",
          {},
          element("summary", {}, `Deleted games (${older.length})`),
          element("ul", {}, older.map(gameRow)),
        ),
      unreadable > 0 &&
        element(
          "p",
          { className: "faint" },
          "Some games are damaged or from a newer playground. They are left as they are.",
        ),
    ),
  );
}

function gameRow(game) {
  const { id, title, note, changed, deleted } = game;
  const when = new Date(changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const words = [element("b", {}, title), element("span", {}, note && `${note} · `, when)];
  const resume = () => {
    const now = keptGames.read(id) ?? game;
    startMatch("match.resume", { log: now.log }, keeperOf(now));
  };
  const change = ({ detail }) => {
    if (detail > 1) return;
    if (!deleted) (discardGame(id), justDeleted.add(id));
    else if (!keptGames.restore(id)) notify("There is no room for it.", { isTrouble: true });
    listGames();
    byId(`game-${id}`)?.focus();
  };
  const verb = deleted ? "Restore" : "Delete";
  return element(
    "li",
    {},
    element(
      "button",
      { type: "button", className: "tile", disabled: Boolean(deleted), onclick: resume },
      words,
    ),
    Object.assign(button(verb, change), {
      id: `game-${id}`,
      ariaLabel: `${verb} ${title}, ${when}`,
    }),
  );
}

form.onsubmit = (event) => {
  event.preventDefault();
  const { side, bot, seed, own_dice } = form.elements;
  const isFriend = bot.value === FRIEND;
  const people = isFriend ? [...side.options].map(({ value }) => value) : [side.value];
  startMatch("match.begin", {
    work: work.content,
    people: people.filter(Boolean),
    bot: isFriend ? "" : bot.value,
    seed: seed.value,
    own_dice: own_dice.checked,
  });
};

byId("open-game").onclick = () => byId("game-picker").click();
byId("game-picker").onchange = async ({ target }) => {
  const [file] = target.files;
  if (file) startMatch("match.resume", { log: await file.text() });
  target.value = "";
};

onPane((name) => name === "play" && !lobby.hidden && listGames());
work.on("opened", () => {
  showLobby();
  byId("play-mistakes").replaceChildren();
  for (const name of ["side", "bot"]) fill(form.elements[name], []);
});
