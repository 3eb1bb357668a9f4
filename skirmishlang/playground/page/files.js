// The tabs of the open files, and what can be done to them.

import { found, onCheck } from "./checking.js";
import { closing, openDialog, tile, tiles } from "./dialog.js";
import { button, byId, element } from "./dom.js";
import { askOfTheWork, bringIn } from "./edits.js";
import { offerSides } from "./forces.js";
import { offerImport } from "./lists.js";
import { notify } from "./notices.js";
import { showPane } from "./tabs.js";
import { offerVersions } from "./versions.js";
import { work } from "./work.js";

const STARTERS = {
  "house-rules": ["House rules", "Changes to the game, which are added to this battle."],
  scenario: ["A scenario", "Another battle, by the rules that are in force."],
  ruleset: ["A whole game", "Rules of your own, with a first battle to try them in."],
  campaign: ["A campaign", "A season's rules, with two forces and a scenario."],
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

export const putInForce = (name) => work.change({ with: [...work.with, name] });

// Otherwise one could edit a file for an evening, and wonder why nothing changes.
function sayIfIdle() {
  const name = work.shown;
  const isIdle = found.idle_files.includes(name) && ![work.main, ...work.with].includes(name);
  const [words, offer, task] = {
    "house rules": ["These house rules are not in force.", "Put them in force", () => putInForce(name)],
    force: ["This force is not in the battle.", "Give it a side", () => offerSides(name)],
    campaign: ["This campaign is not the one in use.", "Use it", () => work.change({ main: name })],
    scenario: ["This is not the battle on the board.", "Make it the battle", () => work.change({ main: name })],
  }[found.kinds[name]] ?? [`The battle does not use this file. It would with: uses "${name}"`];
  byId("idle").hidden = !isIdle;
  byId("idle").replaceChildren(`${words} `, offer ? button(offer, task, "link") : "");
}

const nameField = (value) =>
  element("input", { type: "text", value, autocapitalize: "off", spellcheck: false });
const labelled = (field) => element("label", { className: "field" }, "Name", field);

export async function startFile(kind, name, signal) {
  await bringIn("new_file", { kind, name }, signal);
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
    tile(...words, (signal) => startFile(kind, field.value, signal)),
  );
  const list = tile("From an army list", "A scenario or a force, from a file or pasted text.", offerImport);
  openDialog("A new file", labelled(field), tiles("", [...starters, list]));
}

async function tidy(signal) {
  const name = work.shown;
  work.write(name, await askOfTheWork("tidy", { name }, signal));
}

function rename() {
  const [old, field] = [work.shown, nameField(work.shown)];
  const carryOut = closing(async (signal) => {
    if (field.value === old) return;
    const name = await askOfTheWork("free_name", { name: field.value }, signal);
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
  const { shown: name, content: before } = work;
  const { [name]: _, ...files } = work.files;
  const names = Object.keys(files);
  const main =
    name === work.main
      ? (names.find((each) => found.kinds[each] === "scenario") ?? names[0])
      : work.main;
  work.keepCopy(`${work.title}, with ${name}`);
  work.change({
    files,
    main,
    with: work.with.filter((each) => each !== name && each !== main),
    shown: main,
  });
  notify(`${name} is deleted. A copy is under Open, in “Recently deleted”.`, {
    offer: ["Undo", () => work.change({ ...before, shown: name })],
  });
}

function fileMenu() {
  const name = work.shown;
  const choices = [
    tile("Tidy", "Even out the spacing, and line up tables.", tidy),
    tile("What changed", "Compare this work with another version.", offerVersions),
    tile("Rename", "A “uses” line that names it must be changed to match.", rename),
    Object.keys(work.files).length > 1 && tile("Delete", "Take it out of this work.", remove),
  ];
  openDialog(name, tiles("", choices.filter(Boolean)));
}

work.on("opened changed shown", drawTabs);
work.on("opened changed shown", sayIfIdle);
onCheck(sayIfIdle);
byId("new-file").onclick = newFile;
byId("file-menu").onclick = fileMenu;
