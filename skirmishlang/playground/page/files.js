// The tabs of the open files, and what can be done to them.

import { found } from "./checking.js";
import { closing, openDialog, tile, tiles } from "./dialog.js";
import { button, byId, element } from "./dom.js";
import { notify } from "./notices.js";
import { desk } from "./python.js";
import { showPane } from "./tabs.js";
import { work } from "./work.js";

const STARTERS = {
  "house-rules": ["House rules", "Changes to the game, which are added to this battle."],
  scenario: ["A scenario", "A board and two forces, ready to fight."],
  ruleset: ["A whole game", "Rules of your own, with a first battle to try them in."],
};

export const shortName = (name) =>
  name
    .split("/")
    .at(-1)
    .replace(/\.skirm$/i, "");

function drawTabs() {
  const tab = (name) =>
    Object.assign(
      button(shortName(name), () => work.show(name)),
      { title: name, ariaCurrent: String(name === work.shown) },
    );
  const names = Object.keys(work.files);
  const state = JSON.stringify([names, work.shown]);
  if (byId("files").dataset.state === state) return;
  byId("files").dataset.state = state;
  byId("files").replaceChildren(...names.map(tab));
  byId("files")
    .querySelector("[aria-current=true]")
    .scrollIntoView({ block: "nearest", inline: "nearest" });
}

const nameField = (value) =>
  element("input", { type: "text", value, autocapitalize: "off", spellcheck: false });
const labelled = (field) => element("label", { className: "field" }, "Name", field);

export async function startFile(kind, name) {
  const { work: content, shown } = await desk.ask("new_file", { work: work.content, kind, name });
  work.change({ ...content, shown });
  showPane("text");
}

export function unusedName(stem) {
  const taken = Object.keys(work.files).map((name) => name.toLowerCase());
  let [name, number] = [stem, 1];
  while (taken.includes(`${name}.skirm`)) name = `${stem}_${(number += 1)}`;
  return name;
}

function newFile() {
  const field = nameField(unusedName("our_club"));
  const starters = Object.entries(STARTERS).map(([kind, words]) =>
    tile(...words, () => startFile(kind, field.value)),
  );
  openDialog("A new file", labelled(field), tiles("", starters));
}

async function tidy() {
  const { shown, revision } = work;
  const text = await desk.ask("tidy", { work: work.content, name: shown });
  if (revision === work.revision) work.write(shown, text);
}

function rename() {
  const [old, field] = [work.shown, nameField(work.shown)];
  const carryOut = closing(async () => {
    if (field.value === old) return;
    const name = await desk.ask("free_name", { work: work.content, name: field.value });
    const renamed = (each) => (each === old ? name : each);
    const files = Object.fromEntries(
      Object.entries(work.files).map(([each, text]) => [renamed(each), text]),
    );
    work.change({ files, main: renamed(work.main), with: work.with.map(renamed), shown: name });
  });
  const onsubmit = (event) => (event.preventDefault(), carryOut());
  openDialog(
    "Rename",
    element(
      "form",
      { onsubmit },
      labelled(field),
      element("button", { className: "primary" }, "Rename"),
    ),
  );
  return false;
}

function remove() {
  const name = work.shown;
  const carryOut = () => {
    const { [name]: _, ...files } = work.files;
    const names = Object.keys(files);
    const main =
      name === work.main
        ? (names.find((each) => found.kinds[each] === "scenario") ?? names[0])
        : work.main;
    work.change({
      files,
      main,
      with: work.with.filter((each) => each !== name && each !== main),
      shown: main,
    });
    notify(`${name} is deleted.`);
  };
  openDialog(
    `Delete ${name}?`,
    element("p", {}, "This cannot be undone."),
    button("Delete it", closing(carryOut), "primary"),
  );
  return false;
}

function fileMenu() {
  const name = work.shown;
  const isOtherBattle = name !== work.main && found.kinds[name] === "scenario";
  const choices = [
    isOtherBattle &&
      tile(
        "Make this the battle",
        "The board and the other tabs will be about this scenario.",
        () => work.change({ main: name }),
      ),
    tile("Tidy", "Even out the spacing, and line up tables.", tidy),
    tile("Rename", "A “uses” line that names it must be changed to match.", rename),
    Object.keys(work.files).length > 1 && tile("Delete", "Take it out of this work.", remove),
  ];
  openDialog(name, tiles("", choices.filter(Boolean)));
}

work.on("opened changed shown", drawTabs);
byId("new-file").onclick = newFile;
byId("file-menu").onclick = fileMenu;
