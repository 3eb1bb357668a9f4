// The ways to open work: an example, what this browser has kept, files, and a link.

import { openDialog, tile, tiles, waitFor } from "./dialog.js";
import { button, byId, element } from "./dom.js";
import { bringIn, openOther } from "./edits.js";
import { notify } from "./notices.js";
import { openLetters } from "./post.js";
import { desk } from "./python.js";
import shipped from "./shipped.js";
import { DAYS_IN_THE_BIN, keptWork, lastOpened } from "./storage.js";
import { showPane } from "./tabs.js";
import { contentsOf } from "./uploads.js";
import { work } from "./work.js";

const SHELVES = {
  scenario: "Battles",
  campaign: "Campaigns",
  ruleset: "Games",
  "house rules": "House rules",
  library: "Parts for your own games",
};

function openExample({ work: content, title, kind }) {
  if (openOther(content, { title, isKept: false }) && kind === "campaign") showPane("play");
}

function offerExamples() {
  const shelf = ([kind, heading]) => {
    const examples = shipped.examples.filter((each) => each.kind === kind);
    return tiles(
      heading,
      examples.map((each) =>
        tile(
          each.title,
          each.summary,
          () => openExample(each),
          Object.values(each.games).join(", "),
        ),
      ),
    );
  };
  openDialog("Examples", ...Object.entries(SHELVES).map(shelf));
}

const dateOf = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const namesIn = (entry) => Object.keys(entry.files).join(", ");

// Deleted work keeps its place until the dialog closes, so that no other comes under the pointer.
function keptTile(entry) {
  const isOpen = entry.id === work.id;
  const holder = element("div", { className: "kept" });
  const opener = tile(
    entry.title,
    namesIn(entry),
    () => openOther(keptWork.read(entry.id) ?? entry),
    isOpen ? "Open now" : dateOf(entry.changed),
  );
  const toggle = () => {
    if (!opener.disabled) keptWork.discard(entry.id);
    else if (!keptWork.restore(entry.id)) keptWork.write(entry.id, entry); // The bin had no room.
    opener.disabled = !keptWork.has(entry.id);
    link.textContent = opener.disabled ? "Deleted. Undo" : "Delete";
  };
  const link = button("Delete", toggle, "link");
  holder.append(opener, isOpen ? "" : link);
  return holder;
}

function recentlyDeleted(entries) {
  const restorer = ({ id, ...entry }) =>
    tile(
      entry.title,
      namesIn(entry),
      () => (keptWork.restore(id), openOther(entry)),
      `Deleted ${dateOf(entry.deleted)}`,
    );
  const words = `Pick one to have it back. Each is kept for ${DAYS_IN_THE_BIN} days, unless the room is needed.`;
  return element(
    "details",
    { id: "deleted" },
    element("summary", {}, `Recently deleted (${entries.length})`),
    element("p", { className: "faint" }, words),
    tiles("", entries.map(restorer)),
  );
}

function offerKept() {
  const { kept, deleted, unreadable } = keptWork.all();
  openDialog(
    "Open",
    tiles("", [
      tile("From this device…", "One or more .skirm files, or a .skirmz bundle.", () =>
        byId("picker").click(),
      ),
    ]),
    tiles("Your work in this browser", kept.map(keptTile)),
    deleted.length > 0 && recentlyDeleted(deleted),
    unreadable > 0 &&
      element(
        "p",
        { className: "faint" },
        `Other work here (${unreadable}) is damaged or from a newer playground, and is left as it is.`,
      ),
  );
}

const openFiles = (chosen) =>
  waitFor("Open", async (signal) => bringIn("open_files", { files: await contentsOf(chosen) }, signal));

function openLink() {
  const fragment = location.hash.slice(1);
  if (!fragment) return;
  // Otherwise a reload would open the link again.
  const forget = () => history.replaceState(null, "", location.pathname + location.search);
  if (fragment.startsWith("post")) return void openLetters([fragment], forget);
  waitFor("Opening the link", async (signal) => {
    const content = await desk.ask("open_link", { fragment });
    if (signal.aborted || !openOther(content)) return;
    forget();
    notify(
      "This is your own copy of what the link holds. Anything that you had before is under Open.",
    );
  });
}

export function openAtStart() {
  const id = lastOpened();
  const kept = id && keptWork.read(id);
  if (kept) work.open(kept);
  else
    openExample(
      shipped.examples.find((each) => id === `example:${each.work.shown}`) ?? shipped.examples[0],
    );
  if (id && !kept && keptWork.has(id)) {
    notify("Your last work is damaged or from a newer playground. It is left as it is.", {
      isTrouble: true,
    });
  }
  openLink();
}

byId("examples").onclick = offerExamples;
byId("open").onclick = offerKept;
byId("picker").onchange = ({ target }) => {
  if (target.files.length) openFiles([...target.files]);
  target.value = "";
};
addEventListener("hashchange", openLink);
addEventListener(
  "dragover",
  (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
);
addEventListener(
  "drop",
  (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    const box = document.querySelector("dialog[open] input[type=file]"); // It asks for files.
    if (!box) return openFiles([...event.dataTransfer.files]);
    box.files = event.dataTransfer.files;
    for (const name of ["input", "change"]) box.dispatchEvent(new Event(name, { bubbles: true }));
  },
  { capture: true },
);
addEventListener("beforeunload", (event) => work.isUnsafe && event.preventDefault());
