// Has the text coloured and checked, and the board drawn, whenever typing pauses.

import { colourIn } from "./assistance.js";
import { byId, latest } from "./dom.js";
import { keepingTheCaretInSight, underline, view } from "./editor.js";
import { listMistakes, telling } from "./notices.js";
import { desk } from "./python.js";
import { work } from "./work.js";

const PAUSE_MILLISECONDS = 250;
const listeners = { check: [], board: [] };
let timer = null;
let isStarted = false;

// What the last check found. See worker/editor_help.py.
const NOTHING_YET = { mistakes: [], kinds: {}, in_use: [], used_files: [], idle_files: [] };
export let found = NOTHING_YET;
export const onCheck = (listener) => listeners.check.push(listener);
export const onBoard = (listener) => listeners.board.push(listener);

function setStatus(words, look) {
  Object.assign(byId("status"), { textContent: words, className: look });
}

function sumUp(mistakes) {
  const errors = mistakes.filter(({ severity }) => severity === "error").length;
  const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
  if (errors) setStatus(counted(errors, "mistake"), "error");
  else if (mistakes.length) setStatus(counted(mistakes.length, "warning"), "warning");
  else setStatus("No mistakes", "sound");
}

async function checkOnce() {
  const { revision, shown, content } = work;
  const isStale = () => revision !== work.revision || shown !== work.shown;
  await colourIn(view);
  if (isStale()) return;
  const checked = await desk.ask("check", { work: content, name: shown });
  if (isStale()) return;
  found = checked;
  if (found.title) work.retitle(found.title);
  underline(found.mistakes);
  keepingTheCaretInSight(() => listMistakes(byId("mistakes"), found.mistakes));
  for (const listener of listeners.check) listener(found);
  const board = await desk.ask("board", { work: content });
  if (isStale()) return;
  for (const listener of listeners.board) listener(board);
  sumUp(found.mistakes);
  isStarted = true;
}

const check = latest(
  telling(() =>
    checkOnce().catch((failure) => {
      setStatus("Not checked", "error");
      throw failure;
    }),
  ),
);

function checkAfter(milliseconds) {
  setStatus(isStarted ? "Checking…" : "Starting up…", "busy");
  clearTimeout(timer);
  timer = setTimeout(check, milliseconds);
}

work.on("opened", () => {
  found = NOTHING_YET;
  listMistakes(byId("mistakes"), []);
});
work.on("changed", () => checkAfter(PAUSE_MILLISECONDS));
work.on("opened shown", () => checkAfter(0));
