// One battle between bots, in the viewer of the battle report.

import { all, button, byId, download, element, frame } from "./dom.js";
import { JobPane } from "./jobs.js";
import { listMistakes } from "./notices.js";
import shipped from "./shipped.js";
import { showPane } from "./tabs.js";
import { work } from "./work.js";

export function report(page, ...notes) {
  const save = button("Save this report", () => download("battle-report.html", page), "link");
  const viewer = frame("Battle report", page, { style: shipped.viewer_style });
  viewer.className = "viewer";
  viewer.onload = () => (viewer.scrollIntoView({ block: "nearest" }), giveTheKeys());
  return [viewer, element("p", { className: "caption" }, save, notes)];
}

// A frame hears the arrow keys only while it has the focus. Someone who is typing keeps it.
function giveTheKeys() {
  const isTyping = document.activeElement.closest("input, select, .cm-editor");
  if (byId("dialog").open || isTyping) return;
  all("iframe.viewer")
    .find((each) => each.offsetParent)
    ?.contentWindow.focus();
}

addEventListener("click", ({ detail }) => detail && giveTheKeys());

function neverInPlay(notes) {
  if (!notes.length) return null;
  const list = element("div", { className: "mistakes" });
  listMistakes(list, notes);
  const heading = `Never came into play, or did not go as written (${notes.length})`;
  return element("details", { id: "unused" }, element("summary", {}, heading), list);
}

const pane = new JobPane("watch", async ({ fields }, job) => {
  pane.tell("Fighting…");
  if (document.activeElement === fields.seed) pane.form.querySelector("button").focus();
  const battle = await job.ask("run", { work: work.content, seed: fields.seed.value });
  job.mistakes = battle.mistakes;
  const seed = element(
    "span",
    { id: "fought", title: `State hash ${battle.state_hash}` },
    `Seed ${battle.seed}`,
  );
  const keep = button("Keep these dice", () => (fields.seed.value = battle.seed), "link");
  const bots = element("span", {}, battle.bots);
  return [neverInPlay(battle.unused), ...report(battle.page, seed, keep, bots)];
});

export function watch(seed) {
  pane.fields.seed.value = seed;
  showPane("watch");
  pane.start();
}
