// The reference sheet, map and rosters, made afresh whenever they are looked at.

import { onBoard } from "./checking.js";
import { all, byId, frame } from "./dom.js";
import { JobPane } from "./jobs.js";
import { onPane, shownPane } from "./tabs.js";
import { work } from "./work.js";

const pane = new JobPane("sheets", async ({ fields, revision }, job) => {
  byId("print").disabled = true;
  const page = await job.ask("sheet", { work: work.content, paper: fields.paper.value });
  const sheets = frame("Sheets", page, { isToPrint: true });
  sheets.onload = () => {
    byId("print").disabled = revision !== work.revision;
    for (const each of all(".scrolls", sheets.contentDocument)) each.tabIndex = 0; // For keyboards.
  };
  return [sheets];
});

function refresh() {
  if (shownPane() === "sheets" && pane.revision !== work.revision && !pane.isBusy) pane.start();
}

pane.onEnd = refresh;
onPane(refresh);
onBoard(refresh);
work.on("opened changed", () => (byId("print").disabled = true));
pane.fields.paper.onchange = () => pane.start();
byId("print").onclick = () => pane.result.querySelector("iframe").contentWindow.print();
