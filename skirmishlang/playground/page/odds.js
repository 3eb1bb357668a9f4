// The odds of one attack, of a value at the battle's end, or of a roll.

import { onBoard } from "./checking.js";
import { all, button, byId, element } from "./dom.js";
import { JobPane } from "./jobs.js";
import { indexOf, modelAt, showMap } from "./maps.js";
import { onPane, shownPane } from "./tabs.js";
import { work } from "./work.js";

const STAGES = { exact: "Following every way it can go…", sampled: "Sampling…" };
const FIRST_VALUE = { battle: "winner", dice: "2d6 + 1" };
const holder = byId("odds-map");
let board = null; // The board as the work now stands, or null until that is known.
let drawn = null;

function tableOf({ title, headings, rows, mean }) {
  const likeliest = Math.max(...rows.map(([, , share]) => share));
  const cells = (name, texts) => texts.map((each) => element(name, { className: "number" }, each));
  const row = ([label, figures, share]) => {
    const bar = element("div", { className: "bar" });
    bar.style.width = `${(100 * share) / likeliest}%`;
    const bars = element("td", { className: "bars" }, bar);
    return element("tr", {}, element("th", {}, label), cells("td", figures), bars);
  };
  const head = element("tr", {}, element("td"), cells("th", headings), element("td"));
  const parts = [element("thead", {}, head), element("tbody", {}, rows.map(row))];
  return [
    title && element("h3", {}, title),
    element("div", { className: "scrolls", tabIndex: 0 }, element("table", {}, parts)),
    mean && element("p", { className: "faint" }, mean),
  ];
}

const cardOf = ({ title, tables, sentences, notes }) =>
  element(
    "div",
    { className: "card" },
    element("h2", {}, title),
    tables.flatMap(tableOf),
    sentences.map((each) => element("p", {}, each)),
    notes.length > 0 && element("p", { className: "faint" }, notes.join(" ")),
  );

const pane = new JobPane("odds", async ({ fields: { sort, of, attacker, target } }, job) => {
  const [request, given] =
    sort.value === "attack"
      ? ["attack_odds", { attacker: Number(attacker.value), target: Number(target.value) }]
      : ["odds", { of: of.value, is_of_dice: sort.value === "dice" }];
  const odds = await job.ask(request, { work: work.content, ...given }, ({ stage, done }) =>
    pane.tell(STAGES[stage], done),
  );
  job.mistakes = odds.mistakes;
  return odds.answers.map(cardOf);
});
const { sort, of, attacker, target } = pane.fields;

function showSort() {
  const isAttack = sort.value === "attack";
  of.hidden = of.disabled = byId("odds-ideas").hidden = isAttack;
  byId("odds-attack").hidden = byId("odds-attack").disabled = !isAttack;
  pane.form.querySelector(".primary").hidden = isAttack;
  holder.classList.toggle("stale", !board);
  if (board !== drawn && board && shownPane() === "odds") showMap(holder, (drawn = board).map);
  for (const each of all("[data-model]", holder))
    for (const { name, value } of [attacker, target])
      each.classList.toggle(`is-${name}`, each.dataset.model === value);
  byId("odds-asks").textContent = !board
    ? "An attack needs a battle with no mistakes in it."
    : board.sides.filter(({ standing }) => standing.length).length < 2
      ? "An attack needs models of two sides on the board. Give them positions, with “at”."
    : attacker.value && !target.value
      ? "Now pick its target."
      : "Pick an attacker on the board, and then its target.";
}

// The odds of an attack follow the text, as the board does.
function refresh() {
  showSort();
  const isAsked = sort.value === "attack" && board && attacker.value && target.value;
  if (isAsked && shownPane() === "odds" && pane.revision !== work.revision && !pane.isBusy)
    pane.start();
}

function picked() {
  pane.clear();
  refresh();
}

const modelsOf = ({ sides }) => sides.flatMap(({ standing }) => standing);
const sideOf = (index) =>
  board.sides.find(({ standing }) => standing.some((each) => each.index === Number(index)));

// A choice follows its model, whose number changes as lines are added above it.
function fill(select) {
  const chosen = select.value && select.selectedOptions[0].text;
  const option = ({ name, index }) => element("option", { value: index }, name);
  const group = ({ name, standing }) => element("optgroup", { label: name }, standing.map(option));
  select.replaceChildren(element("option", { value: "" }, "…"), ...board.sides.map(group));
  select.value = modelsOf(board).find(({ name }) => name === chosen)?.index ?? "";
}

// With a pair already picked, a click starts another.
holder.onclick = (event) => {
  const map = holder.querySelector("svg");
  const index = board && map && indexOf(modelAt(map, event), "model");
  if (!Number.isInteger(index) || !sideOf(index)) return;
  const isTarget = attacker.value && !target.value && sideOf(index) !== sideOf(attacker.value);
  if (isTarget) target.value = index;
  else [attacker.value, target.value] = [index, ""];
  picked();
};
attacker.onchange = target.onchange = picked;
sort.onchange = () => {
  of.value = FIRST_VALUE[sort.value] ?? "";
  picked();
};

function idea([words, wanted, value]) {
  const ask = () => {
    [sort.value, of.value] = [wanted, value];
    pane.start();
  };
  return button(words, ask, "small");
}

function listIdeas() {
  const ofSides = (board?.sides ?? [])
    .slice(0, 2)
    .map(({ name, written }) => [`${name} left`, "battle", `count(${written}.models)`]);
  const ofBattle = board
    ? [["Who wins", "battle", "winner"], ["How many turns", "battle", "turn"], ...ofSides]
    : [];
  const ofDice = [
    ["2d6 + 1", "dice", "2d6 + 1"],
    ["Ten dice on 4+", "dice", "successes(10, d6, 4+)"],
  ];
  byId("odds-ideas").replaceChildren(...[...ofBattle, ...ofDice].map(idea));
}

onBoard((latest) => {
  board = latest;
  if (board) [attacker, target].forEach(fill);
  listIdeas();
  refresh();
});
work.on("opened", () => {
  attacker.value = target.value = "";
  holder.replaceChildren();
});
work.on("opened changed", () => {
  board = null;
  holder.classList.add("stale");
});
onPane(refresh);
pane.onEnd = refresh;
