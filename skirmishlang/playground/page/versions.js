// What changed between the open work and another version of it.

import { closing, openDialog, tile, tiles } from "./dialog.js";
import { button, download, element } from "./dom.js";
import { askOfTheWork, bringInUnlessChanged } from "./edits.js";
import { faint, labelled, textBox } from "./forms.js";
import { listMistakes } from "./notices.js";
import shipped from "./shipped.js";
import { keptWork } from "./storage.js";
import { contentsOf } from "./uploads.js";
import { work } from "./work.js";

const LOOKS = { "+": "ins", "-": "del", " ": "span" };
const row = (...parts) => element("p", { className: "row" }, parts);

export function offerVersions() {
  const version = (heading, words, other, tag) =>
    tile(heading, words, (signal) => compare(other, false, signal), tag);
  const example = shipped.examples.find((each) => each.work.shown === work.main);
  const bare = { work: { ...work.content, with: [], set: [] }, title: "the battle without house rules" };
  const atHand = [
    version("The shipped rules", "Every way in which you play this game differently.", {}),
    work.with.length + work.set.length > 0 &&
      version("No house rules", "This work without what is shown beside its title.", bare),
    example &&
      version("The example", `${example.title}, as it came.`, { work: example.work, title: "the example" }),
  ];
  const kept = (entry) => {
    const date = new Date(entry.changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const other = { work: entry, title: `${entry.title} (${date})` };
    return version(entry.title, Object.keys(entry.files).join(", "), other, date);
  };
  openDialog(
    "Compare your work with…",
    tiles("", atHand.filter(Boolean)),
    fromElsewhere(),
    tiles("Other work in this browser", keptWork.all().kept.filter(({ id }) => id !== work.id).map(kept)),
  );
}

function fromElsewhere() {
  const files = element("input", { type: "file", multiple: true });
  const link = textBox("link", { type: "url", required: true });
  const form = element(
    "form",
    { id: "elsewhere", className: "stack" },
    labelled("A bundle, or other versions of your files", files),
    labelled("Or a link", link),
    element("button", {}, "Compare with the link"),
  );
  files.onchange = closing(async (signal) => {
    const chosen = [...files.files];
    files.value = "";
    return chosen.length > 0 && compare({ files: await contentsOf(chosen) }, false, signal);
  });
  form.onsubmit = (event) => {
    event.preventDefault();
    closing((signal) => compare({ link: link.value }, false, signal))();
  };
  return form;
}

function changeOf({ text, lines }) {
  const line = ([sign, words]) => element(LOOKS[sign], {}, `${sign} ${words}`);
  return element("li", {}, text, lines.length > 0 && element("pre", {}, lines.map(line)));
}

async function compare(other, backwards, signal) {
  const found = await askOfTheWork("compare", { other, backwards }, signal);
  const group = ({ heading, changes }) => [
    element("h3", {}, heading),
    element("ul", { className: "changes" }, changes.map(changeOf)),
  ];
  openDialog(
    "What changed",
    element("p", {}, `${found.words} `, element("b", {}, found.total)),
    row(
      found.groups.length > 0 &&
        button("The other way round", closing((signal) => compare(other, !backwards, signal))),
      found.has_rules &&
        button("As house rules", closing((signal) => asRules(other, backwards, signal))),
    ),
    found.groups.flatMap(group),
  );
}

// They are for the version that is compared from, so only `backwards` are they for the open work.
async function asRules(other, backwards, signal) {
  const asked = await askOfTheWork("difference_as_rules", { other, backwards }, signal);
  const [{ name, text }, { revision }] = [asked, work];
  const add = (signal) => bringInUnlessChanged(revision, "add_house_rules", { name, text }, signal);
  const lacks = element("div", { className: "mistakes" });
  listMistakes(lacks, asked.mistakes);
  openDialog(
    "The changes as house rules",
    faint(asked.words),
    lacks,
    element("pre", { className: "card", tabIndex: 0 }, text),
    row(
      backwards && button("Add them to my work", closing(add), "primary"),
      button("Save as a file", () => download(name, text), backwards ? "" : "primary"),
    ),
  );
}
