// The battle's title, and the house rules that are added to it.

import { found, onCheck } from "./checking.js";
import { openDialog, tile, tiles } from "./dialog.js";
import { button, byId, element } from "./dom.js";
import { shortName, startFile, unusedName } from "./files.js";
import shipped from "./shipped.js";
import { work } from "./work.js";

function chip(words, takeOff) {
  const close = Object.assign(button("×", takeOff), { ariaLabel: `Play without ${words}` });
  return element("span", { className: "layer" }, words, close);
}

function draw() {
  const without = (list, item) =>
    work.change({ [list]: work[list].filter((each) => each !== item) });
  byId("title").textContent = work.title;
  document.title = `${work.title} · Skirmishlang`;
  byId("layers").replaceChildren(
    ...work.with.map((name) =>
      chip(shortName(name).replaceAll("_", " "), () => without("with", name)),
    ),
    ...work.set.map((setting) => chip(setting, () => without("set", setting))),
  );
}

const add = (name, text) =>
  work.change({ files: { ...work.files, [name]: text }, with: [...work.with, name], shown: name });

function offer() {
  const own = Object.keys(work.files).filter(
    (name) => found.kinds[name] === "house rules" && !found.used_files.includes(name),
  );
  const fits = ({ kind, name, games, work: { shown } }) =>
    kind === "house rules" &&
    !found.in_use.includes(name) &&
    !Object.hasOwn(work.files, shown) &&
    (Object.keys(games).length === 0 ||
      Object.keys(games).some((game) => found.in_use.includes(game)));
  const copy = ({ title, summary, work: { files, shown } }) =>
    tile(title, summary, () => add(shown, files[shown]));
  openDialog(
    "Add house rules",
    tiles("", [
      tile("Write your own", "Start a file of changes to this game.", () =>
        startFile("house-rules", unusedName("our_club")),
      ),
      ...own.map((name) =>
        tile(shortName(name), "One of your files.", () => add(name, work.files[name])),
      ),
    ]),
    tiles("Ready made, to use or to change", shipped.examples.filter(fits).map(copy)),
  );
}

work.on("opened changed", draw);
onCheck(draw);
byId("add-rules").onclick = offer;
