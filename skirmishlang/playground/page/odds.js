// The odds of a value at the battle's end, or of a roll.

import { onBoard } from "./checking.js";
import { button, byId, element } from "./dom.js";
import { JobPane } from "./jobs.js";
import { work } from "./work.js";

const STAGES = { exact: "Following every way it can go…", sampled: "Sampling…" };

const pane = new JobPane("odds", async ({ fields }, job) => {
  const asked = {
    work: work.content,
    of: fields.of.value,
    is_of_dice: fields.sort.value === "dice",
  };
  const odds = await job.ask("odds", asked, ({ stage, done }) =>
    pane.tell(STAGES[stage], done),
  );
  job.mistakes = odds.mistakes;
  const likeliest = Math.max(...odds.rows.map(([, , share]) => share));
  const cells = (name, texts) => texts.map((each) => element(name, { className: "number" }, each));
  const row = ([label, figures, share]) => {
    const bar = element("div", { className: "bar" });
    bar.style.width = `${(100 * share) / likeliest}%`;
    return element(
      "tr",
      {},
      element("th", {}, label),
      cells("td", figures),
      element("td", { className: "bars" }, bar),
    );
  };
  const headings = element("tr", {}, element("th"), cells("th", odds.headings), element("th"));
  const table = element(
    "table",
    {},
    element("thead", {}, headings),
    element("tbody", {}, odds.rows.map(row)),
  );
  const notes = odds.notes.map((each) => element("p", { className: "faint" }, each));
  return [
    element(
      "div",
      { className: "card" },
      element("h2", {}, asked.of),
      element("div", { className: "scrolls" }, table),
      notes,
    ),
  ];
});

function idea([words, sort, of]) {
  const ask = () => {
    [pane.fields.sort.value, pane.fields.of.value] = [sort, of];
    pane.start();
  };
  return button(words, ask, "small");
}

onBoard((board) => {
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
});
