// The sheets for the table, or the rulebook, made afresh whenever they are looked at.

import { onBoard } from "./checking.js";
import { byId, element, frame } from "./dom.js";
import { JobPane } from "./jobs.js";
import { onPane, shownPane } from "./tabs.js";
import { work } from "./work.js";

const pane = new JobPane("sheets", async ({ form, fields, revision }, job) => {
  byId("print").disabled = true;
  const [sort, wanted] = [fields.sort.value, new FormData(form).getAll("wanted")];
  const given =
    sort === "rulebook" ? { steps: fields.steps.checked } : { wanted, side: fields.side.value };
  const made = await job.ask(sort, { work: work.content, paper: fields.paper.value, ...given });
  const sheets = frame(fields.sort.selectedOptions[0].text, made.page, { isToPrint: true });
  sheets.onload = () => {
    byId("print").disabled = revision !== work.revision;
    sheets.contentDocument.onclick = followWithin;
  };
  job.mistakes = made.mistakes;
  return [sheets];
});

// The frame has this page's address, so a link to a chapter would load the playground in it.
function followWithin(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link) return;
  event.preventDefault();
  link.ownerDocument.getElementById(link.getAttribute("href").slice(1))?.scrollIntoView();
}

function listSides(board) {
  const { side } = pane.fields;
  const [names, chosen] = [(board?.sides ?? []).map(({ name }) => name), side.value];
  const option = (value, words) => element("option", { value, selected: value === chosen }, words);
  side.replaceChildren(option("", "All sides"), ...names.map((name) => option(name, name)));
  side.hidden = names.length < 2;
  if (side.value !== chosen) pane.clear();
}

function refresh() {
  if (shownPane() === "sheets" && pane.revision !== work.revision && !pane.isBusy) pane.start();
}

pane.onEnd = refresh;
onPane(refresh);
onBoard(listSides);
onBoard(refresh);
work.on("opened changed", () => (byId("print").disabled = true));
pane.form.onchange = () => (pane.showSort(), pane.start());
pane.showSort();
byId("print").onclick = () => pane.result.querySelector("iframe").contentWindow.print();
