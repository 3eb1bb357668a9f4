// Starts a game. The rest of Play is in the modules that this brings in.

import "./campaigns.js";
import { found, onBoard, onCheck } from "./checking.js";
import { byId, element } from "./dom.js";
import { pickFiles } from "./forms.js";
import { botChoices, enterMatch, startMatch } from "./lobby.js";
import { openLetters } from "./post.js";
import { work } from "./work.js";

const FRIEND = "a friend"; // No bot has a space in its name.
const POST = "by post";
const form = byId("new-game");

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
    ...botChoices(board.bots),
    [FRIEND, sides.length > 2 ? "friends at this screen" : "a friend at this screen"],
    [POST, sides.length > 2 ? "friends, by post" : "a friend, by post"],
  ]);
});

onCheck(() => {
  const kind = found.kinds[work.main];
  form.hidden = kind === "campaign" || kind === "force";
  byId("only-a-force").hidden = kind !== "force";
});

// By post, the game rolls every die.
form.onchange = () => (form.elements.own_dice.disabled = form.elements.bot.value === POST);
form.onsubmit = (event) => {
  event.preventDefault();
  const { side, bot, seed, own_dice } = form.elements;
  if (bot.value === POST)
    return startMatch("match.post.begin", { work: work.content, side: side.value, seed: seed.value });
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

byId("open-game").onclick = () =>
  pickFiles(([{ name, text }]) =>
    name.endsWith(".turn") ? openLetters([text]) : enterMatch("match.resume", { log: text }),
  );

work.on("opened", () => {
  [form.hidden, byId("only-a-force").hidden] = [false, true];
  for (const name of ["side", "bot"]) fill(form.elements[name], []);
  form.onchange();
});
