// Imports army lists. What they would become is shown first, with any questions and doubts.

import { closing, openDialog } from "./dialog.js";
import { element } from "./dom.js";
import { askOfTheWork, bringInUnlessChanged } from "./edits.js";
import { faint, labelled, select, textBox } from "./forms.js";
import { listMistakes } from "./notices.js";
import { contentsOf } from "./uploads.js";
import { work } from "./work.js";

const MEANINGS = [
  ["models", "The number of models"],
  ["points", "Points"],
  ["name", "Part of the name"],
];
const SOURCES =
  "From BattleScribe, New Recruit, Army Forge, a spreadsheet or plain text. Lists are read by the rules that are in force.";

function formOf(sides) {
  const makes = [
    ["scenario", "A new scenario, with a side for each list"],
    ...sides.map((side) => [`force:${side}`, `A force that fights as ${side}`]),
    ["force:", "A force, to use later"],
  ];
  const placeholder = "Boss with Bow (40 pts)\n6 Spearmen (45 pts)";
  const more = element(
    "div",
    { className: "stack" },
    labelled("Side: its name, or which of several to keep", textBox("side")),
    labelled("Columns: what a column or a stat holds", textBox("columns", { placeholder: "Move=speed, F=notes" })),
    labelled("A bare number, as in Pikes (10), is", select("bare", [["", "To be asked"], ...MEANINGS])),
  );
  return element(
    "form",
    { id: "import", className: "stack" },
    faint(SOURCES),
    labelled("Files", element("input", { type: "file", name: "lists", multiple: true })),
    labelled("Or paste a list", element("textarea", { name: "pasted", rows: 5, spellcheck: false, placeholder })),
    labelled("Make", select("make", makes)),
    element("details", {}, element("summary", {}, "If the list is misread"), more),
  );
}

export async function offerImport(signal) {
  const form = formOf(await askOfTheWork("sides_to_take", {}, signal));
  const { lists, pasted, make, side, columns, bare } = form.elements;
  const [asked, outcome] = [0, 1].map(() => element("div", { className: "stack" }));
  const submit = element("button", { className: "primary" });
  let reading = null; // It has what was read, and is null once the form has changed.
  let edits = 0;

  function startOver() {
    [reading, edits, submit.textContent] = [null, edits + 1, "Read the list"];
    outcome.replaceChildren();
  }

  async function filledIn() {
    const answers = [...asked.querySelectorAll("select")].map(({ name, value }) => [name, value]);
    return {
      pasted: pasted.value,
      as_force: make.value !== "scenario",
      fights_as: make.value.replace(/^\w+:?/, ""),
      side: side.value,
      columns: columns.value,
      brackets: Object.fromEntries([...answers, ["", bare.value]].filter(([, value]) => value)),
      files: await contentsOf([...lists.files]),
    };
  }

  async function read(signal) {
    const before = edits;
    const given = await filledIn();
    const { text, sides, questions, mistakes } = await askOfTheWork("read_lists", given, signal);
    if (before !== edits) return false;
    const question = ({ key, text }) =>
      labelled(text, select(key, [["", "Choose…"], ...MEANINGS], { required: true }));
    const doubts = element("div", { className: "mistakes", role: "status" });
    listMistakes(doubts, mistakes);
    asked.append(...questions.map(question));
    outcome.replaceChildren(
      ...sides.map((each) => element("p", {}, element("b", {}, each))),
      doubts,
      text ? element("pre", { className: "card", tabIndex: 0 }, text) : "",
    );
    if (mistakes.some(({ help }) => /“(Side|Columns|A bare number)”/.test(help)))
      form.querySelector("details").open = true;
    if (text) [reading, submit.textContent] = [{ given, revision: work.revision }, "Add it to my work"];
    (questions.length ? asked : outcome).scrollIntoView();
    return false;
  }

  const add = (signal) => bringInUnlessChanged(reading.revision, "add_lists", reading.given, signal);
  form.oninput = ({ target }) => {
    if ([lists, pasted, bare].includes(target)) asked.replaceChildren();
    startOver();
  };
  form.onsubmit = (event) => (event.preventDefault(), closing(reading ? add : read)());
  form.append(asked, outcome, submit);
  startOver();
  openDialog("Import an army list", form);
}
