// The way into a campaign: it is opened like any work, and then begun or playtested under Play.

import { onCheck } from "./checking.js";
import { openDialog, tile, tiles } from "./dialog.js";
import { byId, element } from "./dom.js";
import { openOther } from "./edits.js";
import { faint, pickFiles } from "./forms.js";
import { JobPane } from "./jobs.js";
import { addShelf } from "./lobby.js";
import { telling } from "./notices.js";
import { desk } from "./python.js";
import { openSeason } from "./season.js";
import { openCampaign } from "./season_menus.js";
import { keptSeasons } from "./seasons.js";
import shipped from "./shipped.js";
import { work } from "./work.js";

// Each Python takes a good deal of memory, of which a phone has little.
const MOST_PYTHONS = matchMedia("(pointer: coarse)").matches ? 2 : 4;
const form = byId("new-season");
const told = (task) => telling(task, byId("play-mistakes"));

addShelf({
  noun: "season",
  all: () => keptSeasons.all(),
  open: told((record) => openSeason(keptSeasons.read(record.id) ?? record)),
  discard: (id) => keptSeasons.discard(id),
  restore: (id) => keptSeasons.restore(id),
});

// A ledger that is here already is not kept twice.
function openLedger({ text: ledger }) {
  return openSeason(keptSeasons.all().kept.find((it) => it.ledger === ledger) ?? { ledger });
}

byId("run-campaign").onclick = () => {
  const examples = shipped.examples.filter(({ kind }) => kind === "campaign");
  const open = ({ work: content, title }) => openOther(content, { title, isKept: false });
  const fromFile = () => pickFiles(([file]) => openLedger(file));
  openDialog(
    "Run a campaign",
    faint("Pick one to start a season of it. For a campaign of your own, open its files first."),
    tiles("", [
      ...examples.map((each) => tile(each.title, each.summary, () => open(each))),
      tile("Open a ledger", "A season that was saved as a file.", () => (fromFile(), false)),
    ]),
  );
};

const begin = told(async () => {
  const seed = form.elements.seed.value;
  form.inert = true;
  try {
    const ledger = await desk.ask("match.season.found", { work: openCampaign(), seed });
    await openSeason({ ledger, task: { deed: { do: "go_on" }, words: [] } });
  } finally {
    form.inert = false;
  }
});
form.onsubmit = (event) => (event.preventDefault(), begin());

onCheck(() => (byId("campaign").hidden = !openCampaign()));
work.on("opened", () => (byId("campaign").hidden = true));

function drawn(part) {
  if (typeof part === "string") return element("p", {}, part);
  const row = (cells, name) =>
    element(
      "tr",
      {},
      cells.map((it, n) => element(it ? name : "td", { className: n ? "number" : "" }, it)),
    );
  return element(
    "div",
    { className: "scrolls", tabIndex: 0 },
    element(
      "table",
      {},
      part.caption && element("caption", {}, part.caption),
      element("thead", {}, row(part.headings, "th")),
      element("tbody", {}, part.rows.map((cells) => row(cells, "td"))),
    ),
  );
}

// Only the seasons up to the first that is missing count, so that short ones are not favoured.
new JobPane("playtest", async (pane, job) => {
  const { seasons, rounds, bot } = pane.fields;
  const [content, wanted] = [openCampaign(), seasons.valueAsNumber];
  const given = { work: content, seed: form.elements.seed.value };
  const { seed, forces } = await desk.ask("match.playtest.begin", given);
  const terms = { work: content, seed, bot: bot.value, rounds: rounds.valueAsNumber || null };
  const played = [];
  let [dealt, done] = [0, 0];
  async function playOn(python) {
    while (dealt < wanted && !job.signal.aborted) {
      const number = dealt++;
      played[number] = await python.ask("match.playtest.play", { ...terms, number });
      if (!job.signal.aborted) pane.tell(`${++done} of ${wanted} seasons`, done / wanted);
    }
  }
  pane.tell(`0 of ${wanted} seasons`, 0);
  const count = job.signal.aborted ? 0 : Math.min(navigator.hardwareConcurrency, MOST_PYTHONS, wanted);
  const all = Promise.all(Array.from({ length: count }, () => playOn(job.hire())));
  await Promise.race([all, job.stopped]);
  const gap = played.findIndex((each) => !each);
  const whole = played.slice(0, gap < 0 ? played.length : gap);
  const heading = `${whole.length < wanted ? "Stopped after " : ""}${whole.length} of ${wanted} seasons`;
  const caption = element("p", { className: "caption" }, `${heading}. Seed ${seed}.`);
  if (!whole.length) return [caption];
  const { caveats, parts } = await desk.ask("match.playtest.findings", { seasons: whole, forces });
  job.mistakes = caveats.map((message) => ({ severity: "warning", message, help: "" }));
  return [caption, ...parts.map(drawn)];
});
