// Starts a game against a bot, or goes on with the last one.

import { onBoard } from "./checking.js";
import { byId, element } from "./dom.js";
import { closeMatch, openMatch } from "./match.js";
import { telling } from "./notices.js";
import { desk } from "./python.js";
import { readGame } from "./storage.js";
import { report } from "./watch.js";
import { work } from "./work.js";

const BOTS = {
  standard: "the standard bot",
  random: "a bot that plays at random",
  search: "a bot that thinks ahead (slow)",
};
const form = byId("play").querySelector("form");
const result = byId("play").querySelector(".result");
const mistakes = element("div", { className: "mistakes" });
const introduction = [...result.children];
form.after(mistakes);

function fill(select, choices) {
  const { value } = select;
  select.replaceChildren(
    ...choices.map(([each, words]) => element("option", { value: each }, words)),
  );
  if (choices.some(([each]) => each === value)) select.value = value;
}

onBoard((board) => {
  if (!board) return;
  fill(
    form.elements.side,
    board.sides.filter((side) => !side.is_neutral).map(({ name }) => [name, name]),
  );
  const bots = board.bots.map((name) => [
    name,
    Object.hasOwn(BOTS, name) ? BOTS[name] : `“${name}” tactics`,
  ]);
  fill(
    form.elements.bot,
    board.has_own_players ? [["", "the scenario’s own orders and tactics"], ...bots] : bots,
  );
});

function showForm(...results) {
  const saved = readGame();
  closeMatch();
  form.hidden = result.hidden = false;
  result.replaceChildren(...results);
  byId("resume").hidden = !saved;
  byId("resume").textContent = `Go on with ${saved?.title}`;
}

const begin = telling(async (request, given) => {
  form.inert = true;
  result.replaceChildren(element("p", { className: "empty" }, "Setting up…"));
  try {
    openMatch(await desk.ask(request, given));
    form.hidden = result.hidden = true;
  } finally {
    form.inert = false;
    result.replaceChildren(...introduction);
  }
}, mistakes);

form.onsubmit = (event) => {
  event.preventDefault();
  begin("match.begin", {
    work: work.content,
    ...Object.fromEntries(["side", "bot", "seed"].map((name) => [name, form.elements[name].value])),
  });
};
byId("resume").onclick = () => begin("match.resume", { log: readGame()?.log ?? "" });
byId("leave").onclick = () => showForm(...introduction);
byId("match-report").onclick = telling(async () =>
  showForm(...report(await desk.ask("match.report"))),
);
work.on("opened", () => {
  showForm(...introduction);
  mistakes.replaceChildren();
  for (const name of ["side", "bot"]) fill(form.elements[name], []);
});
