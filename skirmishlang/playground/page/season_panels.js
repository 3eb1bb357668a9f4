// The parts of a season's screen that ask something: a question of the rules, and a result's form.

import { all, button, element } from "./dom.js";
import { faint, select, textBox } from "./forms.js";

// The second half of a double click would answer the next question.
export const once = (task) => (event) => event.detail <= 1 && task();

export const storyList = (lines) =>
  element(
    "ul",
    { className: "told" },
    lines.map((each) => element("li", {}, each)),
  );

// `proceed` is given what changes in the task, or null to call it off.
export function questionPanel({ force, text, story, options, dice, faces }, task, proceed) {
  const answer = (word) => proceed({ words: [...task.words, word] });
  const option = ({ name, words, answer: word }) =>
    element(
      "button",
      { type: "button", className: "tile", onclick: once(() => answer(word)) },
      element("b", {}, name),
      words && element("span", {}, words),
    );
  const back = button("Back", once(() => proceed({ words: task.words.slice(0, -1) })));
  back.disabled = !task.words.length;
  const told = storyList(story);
  Object.assign(told, { id: "so-far", tabIndex: 0, ariaLabel: "What has happened so far" });
  return [
    story.length > 0 && told,
    element("h3", { id: "season-prompt", tabIndex: -1 }, force ? `${force}. ${text}` : text),
    dice ? diceForm(dice, faces, answer) : element("div", { className: "tiles" }, options.map(option)),
    element(
      "p",
      { className: "row" },
      back,
      button(dice ? "Roll for me" : "Choose for me", once(() => answer("auto"))),
      button("Leave the rest to bots", once(() => proceed({ leaves_the_rest: true }))),
      task.deed.do !== "go_on" && button("Cancel", once(() => proceed(null))),
    ),
  ];
}

function diceForm(count, faces, answer) {
  const box = textBox("dice", { ariaLabel: "What the dice show", required: true });
  box.placeholder = count > 1 ? "Each die, with spaces between" : "What it shows";
  const press = (face) => {
    box.value = `${box.value} ${face}`.trim();
    if (box.value.split(/[ ,]+/).length >= count) answer(box.value);
  };
  return element(
    "form",
    { className: "stack", onsubmit: (event) => (event.preventDefault(), answer(box.value)) },
    element("div", { className: "row" }, faces.map((each) => button(each, () => press(each)))),
    element("div", { className: "row" }, box, element("button", {}, "Enter")),
  );
}

// `draft` is what was filled in earlier, and `onDraft` is told of each change to it.
export function resultForm({ title, sections }, draft, { onDraft, onEnter, onCancel }) {
  const needs = new Map();
  const control = ({ name, label, options, placeholder, required = false, needs: need }) => {
    const made = options
      ? select(name, options, { ariaLabel: label, required })
      : textBox(name, { ariaLabel: label, placeholder });
    if (Object.hasOwn(draft, name)) made.value = draft[name];
    if (need) needs.set(made, need);
    return made;
  };
  const row = ([label, fields]) =>
    element("div", { className: "answer" }, element("span", {}, label), fields.map(control));
  const section = ({ title: heading, words, rows, is_folded }) =>
    element(
      is_folded ? "details" : "div",
      { open: rows.some(([, [{ name }]]) => draft[name]) },
      heading && element(is_folded ? "summary" : "h4", {}, heading),
      words && faint(words),
      rows.map(row),
    );
  const form = element(
    "form",
    { id: "result-form", className: "stack" },
    element("h3", { id: "season-prompt", tabIndex: -1 }, title),
    sections.map(section),
    element(
      "p",
      { className: "row" },
      element("button", { className: "primary" }, "Enter the result"),
      button("Cancel", onCancel),
    ),
  );
  const answers = () => Object.fromEntries(all("[name]", form).map((it) => [it.name, it.value]));
  const showWhatIsNeeded = (given = answers()) =>
    needs.forEach(([name, value], each) => (each.hidden = given[name] !== value));
  form.oninput = () => (showWhatIsNeeded(), onDraft(answers()));
  form.onsubmit = (event) => (event.preventDefault(), onEnter(answers()));
  showWhatIsNeeded();
  return form;
}
