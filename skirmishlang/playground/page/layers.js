// The battle's title, and the house rules and forces that are in play or left out.

import { found, onCheck } from "./checking.js";
import { openDialog, tile, tiles } from "./dialog.js";
import { button, byId, element } from "./dom.js";
import { putInForce, shortName, startFile, unusedName } from "./files.js";
import { offerSides } from "./forces.js";
import { notify } from "./notices.js";
import shipped from "./shipped.js";
import { work } from "./work.js";

const readyMade = element("div");
const wordsFor = (name) => shortName(name).replaceAll("_", " ");

function chip(words, sign, ariaLabel, task, className = "layer") {
  const onclick = ({ detail }) => detail < 2 && task();
  const toggle = Object.assign(button(sign, onclick), { ariaLabel });
  return element("span", { className }, words, toggle);
}

function inForce(list, item, words) {
  return chip(words, "×", `Play without ${words}`, () => {
    const before = work[list];
    work.change({ [list]: before.filter((each) => each !== item) });
    notify(`The battle is now without ${words}.`, {
      offer: ["Undo", () => work.change({ [list]: before })],
    });
  });
}

function leftOut(name) {
  const words = wordsFor(name);
  if (found.kinds[name] === "force")
    return chip(`${words}: no side`, "+", `Give ${words} a side`, () => offerSides(name), "layer idle");
  const add = () => putInForce(name);
  return chip(`${words}: not in force`, "+", `Play with ${words}`, add, "layer idle");
}

function draw() {
  const idle = found.idle_files.filter(
    (name) =>
      ["house rules", "force"].includes(found.kinds[name]) && work.has(name) && !work.with.includes(name),
  );
  byId("title").textContent = work.title;
  document.title = `${work.title} · Skirmishlang`;
  const state = JSON.stringify([work.with, work.set, idle]);
  if (byId("layers").dataset.state === state) return;
  byId("layers").dataset.state = state;
  byId("layers").replaceChildren(
    ...work.with.map((name) => inForce("with", name, wordsFor(name))),
    ...work.set.map((setting) => inForce("set", setting, setting)),
    ...idle.map(leftOut),
  );
}

// Only the check of the text knows the game, and it may end after the dialog has opened.
function listReadyMade() {
  const fits = ({ kind, name, games, work: { shown } }) =>
    kind === "house rules" &&
    !found.in_use.includes(name) &&
    !work.has(shown) &&
    (Object.keys(games).length === 0 ||
      Object.keys(games).some((game) => found.in_use.includes(game)));
  const copy = ({ title, summary, work: { files, shown } }) =>
    tile(title, summary, () =>
      work.change({ files: { ...work.files, [shown]: files[shown] }, with: [...work.with, shown], shown }),
    );
  const fitting = found.in_use.length ? shipped.examples.filter(fits) : [];
  readyMade.replaceChildren(...tiles("Ready made, to use or to change", fitting.map(copy)));
}

function offer() {
  const own = tile("Write your own", "Start a file of changes to this game.", (signal) =>
    startFile("house-rules", unusedName("our_club"), signal),
  );
  listReadyMade();
  openDialog("Add house rules", tiles("", [own]), readyMade);
}

work.on("opened changed", draw);
onCheck(draw);
onCheck(() => readyMade.isConnected && !readyMade.firstChild && listReadyMade());
byId("add-rules").onclick = offer;
