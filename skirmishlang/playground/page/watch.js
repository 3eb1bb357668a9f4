// One battle between bots, in the viewer of the battle report.

import { button, download, element, frame } from "./dom.js";
import { JobPane } from "./jobs.js";
import { backRoom } from "./python.js";
import { showPane } from "./tabs.js";
import { work } from "./work.js";

export function report(page, ...notes) {
  const save = button("Save this report", () => download("battle-report.html", page), "link");
  return [element("p", { className: "caption" }, notes, save), frame("Battle report", page)];
}

const pane = new JobPane("watch", async ({ fields }) => {
  pane.tell("Fighting…");
  const battle = await backRoom.ask("run", { work: work.content, seed: fields.seed.value });
  pane.warn(battle.mistakes);
  const seed = element(
    "span",
    { id: "fought", title: `State hash ${battle.state_hash}` },
    `Seed ${battle.seed}`,
  );
  const keep = button("Keep these dice", () => (fields.seed.value = battle.seed), "link");
  return report(battle.page, seed, keep);
});

export function watch(seed) {
  pane.fields.seed.value = seed;
  showPane("watch");
  pane.start();
}
