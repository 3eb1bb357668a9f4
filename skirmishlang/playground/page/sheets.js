// The reference sheet, map and rosters, made afresh whenever they are looked at.

import { onBoard } from "./checking.js";
import { byId, frame } from "./dom.js";
import { JobPane } from "./jobs.js";
import { backRoom } from "./python.js";
import { onPane, shownPane } from "./tabs.js";
import { work } from "./work.js";

const pane = new JobPane("sheets", async ({ fields }) => {
  byId("print").disabled = true;
  const page = await backRoom.ask("sheet", { work: work.content, paper: fields.paper.value });
  const sheets = frame("Sheets", page, { isToPrint: true });
  sheets.onload = () => (byId("print").disabled = false);
  return [sheets];
});

function refresh() {
  if (shownPane() === "sheets" && pane.madeAt !== work.revision && pane.progress.hidden)
    pane.start();
}

onPane(refresh);
onBoard(refresh);
work.on("opened", () => (byId("print").disabled = true));
pane.fields.paper.onchange = () => pane.start();
byId("print").onclick = () => pane.result.querySelector("iframe").contentWindow.print();
