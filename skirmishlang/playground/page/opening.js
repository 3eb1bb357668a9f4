// The ways to open work: an example, what this browser has kept, files, and a link.

import { openDialog, tile, tiles } from "./dialog.js";
import { button, byId, element } from "./dom.js";
import { notify, telling } from "./notices.js";
import { desk, Refusal } from "./python.js";
import shipped from "./shipped.js";
import { keptWork, lastOpened } from "./storage.js";
import { work } from "./work.js";

const SHELVES = {
  scenario: "Battles",
  ruleset: "Games",
  "house rules": "House rules",
  library: "Parts for your own games",
};

// Where the browser keeps nothing, other work takes the place of the only copy.
const mayLeave = () =>
  !work.isUnsafe || confirm("Your changes could not be kept in this browser. Leave them?");
const open = (content, options) => mayLeave() && work.open(content, options);
const openExample = ({ work: content, title }) => open(content, { title, isKept: false });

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

function keptTile(entry) {
  const when = new Date(entry.changed).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const isOpen = entry.id === work.id;
  const forget = button(
    "Delete",
    () =>
      Object.assign(forget, {
        textContent: "Delete for good?",
        onclick: () => (keptWork.discard(entry.id), offerKept()),
      }),
    "link",
  );
  const opener = tile(
    entry.title,
    Object.keys(entry.files).join(", "),
    () => open(keptWork.read(entry.id) ?? entry),
    isOpen ? "Open now" : when,
  );
  return element("div", { className: "kept" }, opener, !isOpen && forget);
}

function offerKept() {
  const { kept, unreadable } = keptWork.all();
  openDialog(
    "Open",
    tiles("", [
      tile("From this device…", "One or more .skirm files, or a .skirmz bundle.", () =>
        byId("picker").click(),
      ),
    ]),
    tiles("Your work in this browser", kept.map(keptTile)),
    unreadable > 0 &&
      element(
        "p",
        { className: "faint" },
        `Other work here (${unreadable}) is damaged or from a newer playground, and is left as it is.`,
      ),
  );
}

const base64Of = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(Refusal.saying(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });

const openFiles = telling(async (chosen) => {
  const { bundle_bytes, bundle_files } = shipped.limits;
  if (
    chosen.length > bundle_files ||
    chosen.reduce((sum, { size }) => sum + size, 0) > bundle_bytes
  ) {
    throw Refusal.saying(
      "That is too much to open.",
      `The limit is ${bundle_files} files and ${bundle_bytes / 2 ** 20} MB.`,
    );
  }
  const files = await Promise.all(chosen.map(async (file) => [file.name, await base64Of(file)]));
  const { revision } = work;
  const {
    work: content,
    is_new,
    shown,
  } = await desk.ask("open_files", { work: work.content, files });
  if (is_new || revision !== work.revision) open(content, { shown });
  else work.change({ ...content, shown });
});

const openLink = telling(async () => {
  const fragment = location.hash.slice(1);
  if (!fragment) return;
  notify("Opening the link…");
  const content = await desk.ask("open_link", { fragment });
  if (open(content) === false) return;
  // Otherwise a reload would open the link again.
  history.replaceState(null, "", location.pathname + location.search);
  notify(
    "This is your own copy of what the link holds. Anything that you had before is under Open.",
  );
});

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
    openFiles([...event.dataTransfer.files]);
  },
  { capture: true },
);
addEventListener("beforeunload", (event) => work.isUnsafe && event.preventDefault());
