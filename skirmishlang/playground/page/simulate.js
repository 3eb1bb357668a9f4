// Many battles: who wins, what makes it even, and what troops are worth.

import { onBoard } from "./checking.js";
import { waitFor } from "./dialog.js";
import { button, byId, download, element, frame, latest } from "./dom.js";
import { bringInUnlessChanged } from "./edits.js";
import { JobPane } from "./jobs.js";
import { telling } from "./notices.js";
import { borrow, desk, giveBack, Stopped } from "./python.js";
import { playOut } from "./sharing_out.js";
import { watch } from "./watch.js";
import { work } from "./work.js";

const PRICES = "prices.skirm";
const SORTS = {
  wins: {
    verb: "Simulate",
    words:
      "Is it fair? Bots fight the battle again and again, and you see who wins, how often, and which units do the work.",
    terms: ({ battles, compare }) => ({
      battles: battles.valueAsNumber,
      compare: compare.checked && work.with.length > 0,
    }),
  },
  balance: {
    verb: "Find it",
    words:
      "Name a setting, a unit’s size or a stat such as Boss.wounds, with the values to try. Bots fight at each until the most even stands out.",
    terms: ({ vary }) => ({ vary: vary.value }),
  },
  prices: {
    verb: "Find the prices",
    words:
      "Bots fight with many different forces on this table, to find what each profile and piece of gear is worth in points. It can take many minutes.",
    terms: ({ names, base, points, price_battles }) => ({
      names: names.value,
      base: base.value,
      points: points.valueAsNumber,
      battles: price_battles.value ? price_battles.valueAsNumber : null,
    }),
  },
};

const pane = new JobPane("simulate", async ({ fields }, job) => {
  const sort = fields.sort.value;
  const asked = { work: work.content, sort, seed: fields.seed.value, ...SORTS[sort].terms(fields) };
  // To plan a search can take long, and the desk must stay free for typing.
  const scorer = sort === "wins" ? desk : borrow();
  try {
    const player = job.hire();
    player.ask("warm_up").catch(() => {}); // Its first batch will tell of any failure.
    const begun = await Promise.race([scorer.ask("simulation.begin", asked), job.stopped]);
    if (job.signal.aborted) throw new Stopped();
    const tell = ({ played, expected, so_far }) => pane.tell(so_far, played / (expected || 1));
    const failures = await playOut(job, player, scorer, begun, tell).then(
      () => [],
      (failure) => failure.mistakes ?? Promise.reject(failure),
    );
    const found = await scorer.ask("simulation.results");
    job.mistakes = [...failures, ...found.mistakes];
    return drawn(found, begun.seed);
  } finally {
    if (scorer !== desk) giveBack(scorer);
  }
});

function drawn({ played, is_cut_short, page, to_watch = [], setting, house_rules }, seed) {
  const caption = (...parts) => element("p", { className: "caption" }, ...parts);
  const battles = `${played.toLocaleString("en")} battle${played === 1 ? "" : "s"}`;
  const stopped = `Stopped after ${battles}${page ? "" : ", with no results yet"}.`;
  const above = [
    is_cut_short && element("b", {}, stopped),
    setting && takingUp(`Play with ${setting}`, "add_setting", { setting }),
    house_rules &&
      takingUp("Add as house rules", "add_house_rules", { name: PRICES, text: house_rules }),
    house_rules && button("Save as a file", () => download(PRICES, house_rules), "link"),
  ];
  const below = [
    ...to_watch.map((each) => button(`▶ ${each.words}`, () => watch(each.seed), "link")),
    button("Keep these dice", () => (pane.fields.seed.value = seed), "link"),
  ];
  return [above.some(Boolean) && caption(above), page && frame("Results", page), page && caption(below)];
}

// What was found is true only of the work as it was, so the button goes when that changes.
function takingUp(words, request, given) {
  const { revision } = pane;
  const task = (signal) => bringInUnlessChanged(revision, request, given, signal);
  return button(words, () => waitFor(words, task), "small primary while-fresh");
}

const suggest = latest(
  telling(async () => {
    const [{ vary, sort }, { revision }] = [pane.fields, work];
    if (sort.value !== "balance") return;
    const ideas = await desk.ask("what_to_vary", { work: work.content });
    if (revision !== work.revision) return;
    const idea = (each) => button(each, () => (vary.value = each), "small");
    byId("vary-ideas").replaceChildren(...ideas.map(idea));
  }),
);

function showSort() {
  const { verb, words } = SORTS[pane.fields.sort.value];
  pane.showSort();
  pane.form.querySelector(".primary").textContent = verb;
  // A result may have taken many minutes, so a look at another question does not clear it.
  if (pane.revision === null) pane.result.replaceChildren(element("p", { className: "empty" }, words));
  suggest();
}

pane.fields.sort.onchange = showSort;
onBoard(() => suggest());
work.on("opened", () => {
  const { vary, names, base, sort } = pane.fields;
  vary.value = names.value = base.value = "";
  sort.value = "wins";
  byId("vary-ideas").replaceChildren();
  showSort();
});
work.on("opened changed", () => (byId("compare").hidden = work.with.length === 0));
