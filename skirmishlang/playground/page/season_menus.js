// What the organiser does to a season besides its battles, and the files that come out of it.

import { found } from "./checking.js";
import { openDialog, tile, tiles } from "./dialog.js";
import { button, byId, download, element } from "./dom.js";
import { openOther } from "./edits.js";
import { faint, labelled, openForm, pickFiles, select, textBox, tickBox } from "./forms.js";
import { notify, telling } from "./notices.js";
import { askOfSeason, carryOut, fileName, season } from "./season.js";
import { storyList } from "./season_panels.js";
import { offerToArrange } from "./season_round.js";
import { showPane } from "./tabs.js";
import { work } from "./work.js";

const someTiles = (items) => tiles("", items.flat().filter(Boolean));
const pairs = (names) => names.map((each) => [each, each]);
const filesOfKind = (kind) => Object.keys(work.files).filter((it) => found.kinds[it] === kind);

// The open work, with its campaign as the main file. Null if it has none.
export function openCampaign() {
  const names = filesOfKind("campaign");
  const main = [work.main, work.shown, ...names].find((each) => names.includes(each));
  if (!main) return null;
  return main === work.main ? work.content : { ...work.content, main, with: [], set: [] };
}

function offerToJoin({ name, text: given } = { name: "force.skirm", text: "" }) {
  const box = element("textarea", { name: "text", rows: 7, required: true, spellcheck: false });
  box.value = given;
  const open = filesOfKind("force").map((each) =>
    button(each.split("/").at(-1), () => offerToJoin({ name: each, text: work.files[each] })),
  );
  const fromFile = button("From a file…", () => pickFiles(([file]) => offerToJoin(file)));
  openForm(
    "A force joins",
    [
      element("p", { className: "row" }, fromFile, open),
      labelled("The force’s text", box),
      labelled("Its player, if the text does not say", textBox("player")),
      tickBox("again", "This player gives up their old force, and starts again"),
    ],
    "Join",
    ({ text, player, again }) => carryOut({ do: "join", name, text, player, again: !!again }),
  );
}

function offerAbsence() {
  const { forces, round } = season.view;
  const rounds = Array.from({ length: 10 }, (_, n) => Math.max(round, 1) + n);
  const misses = rounds.map((n) => [n, `round ${n}${n === round ? ", this one" : ""}`]);
  openForm(
    "Miss a round",
    [
      labelled("Force", select("force", pairs(forces.map(({ name }) => name)))),
      labelled("misses", select("round", [...misses, ["", "all the rest: it leaves"]])),
    ],
    "Note it",
    (it) => carryOut({ do: "absent", force: it.force, round: it.round ? Number(it.round) : null }),
  );
}

function offerToEndTheRound() {
  const left = season.view.battles.filter(({ verdict }) => !verdict).map(({ title }) => title);
  const parts = left.length ? [element("p", {}, "These are called off:"), storyList(left)] : [];
  openForm("End the round", parts, "End it", () => carryOut({ do: "end_round" }));
}

async function offerToUndo() {
  const { entries } = season.view;
  const which = select("number", entries.map((it) => [it.number, `${it.number}. ${it.title}`]));
  which.value = (entries.find(({ follows }) => !follows) ?? entries[0]).number;
  const others = element("div", { role: "status" });
  let listed = null;
  const list = async () => {
    const { value } = which;
    const titles = await askOfSeason("resting_on", { number: Number(value) });
    if (value !== which.value) return;
    const parts = [element("p", {}, "These rest on it, and go too:"), storyList(titles)];
    others.replaceChildren(...(titles.length ? parts : []));
    listed = `${value} ${season.record.ledger}`;
  };
  which.onchange = telling(list);
  await list();
  const note = faint("The history keeps it, struck out. What is done again has the same dice.");
  openForm("Undo", [labelled("Take back", which), others, note], "Take it back", async (it) => {
    if (listed !== `${it.number} ${season.record.ledger}`) return (await list(), false);
    await carryOut({ do: "undo", number: Number(it.number) });
  });
}

function offerToCorrect() {
  const [{ name, figures } = { name: "Otters", figures: [] }] = season.view.forces;
  const examples = `set ${name}.gold = 40, add Bow to ${figures[0] ?? "Holt"}.gear`;
  openForm(
    "Correct",
    [
      labelled("One line of the language", textBox("line", { required: true })),
      faint("Such as ", element("code", {}, examples), " or ", element("code", {}, 'kill("Pups 2")')),
    ],
    "Correct it",
    ({ line }) => carryOut({ do: "correct", line }),
  );
}

function offerToRename() {
  const figures = season.view.forces.flatMap(({ name, figures: all }) =>
    all.map((each) => [each, `${each} (${name})`]),
  );
  openForm(
    "Rename",
    [
      labelled("Figure", select("figure", figures)),
      labelled("Its new name", textBox("name", { required: true })),
    ],
    "Rename it",
    (given) => carryOut({ do: "rename", ...given }),
  );
}

function offerToSet() {
  const box = textBox("setting", { required: true, placeholder: "wages = 15" });
  openForm("Change a setting", [labelled("From now on", box)], "Change it", ({ setting }) =>
    carryOut({ do: "set", setting }),
  );
}

async function editTheRules(signal) {
  const content = await askOfSeason("rules");
  if (signal.aborted || !openOther(content)) return;
  showPane("text");
  notify("Edit the rules. Then open the season under Play, and go to Organise > Amend the rules.", {
    stays: true,
  });
}

function offerToAmend() {
  const rules = openCampaign();
  const take = () => carryOut({ do: "amend", rules });
  openDialog(
    "Amend the rules",
    faint("The season has its own copy of the rules. A change holds from now on."),
    someTiles([
      tile("Change a setting", "One number, such as a price.", offerToSet),
      tile("Edit the season’s rules", "Opens a copy of them in the editor.", editTheRules),
      rules && tile("Take the rules in the editor", rules.main.split("/").at(-1), take),
    ]),
  );
}

byId("season-organise").onclick = () => {
  const { is_over, is_in_a_round, entries, task, due, forces } = season.view;
  const isOpen = !is_over && !task && !due;
  const isMendable = !task?.words.length && !season.view.form;
  const isUnderWay = isOpen && is_in_a_round;
  openDialog(
    "Organise",
    !isOpen && !is_over && faint("There is more here once what is under way is finished."),
    someTiles([
      entries.length > 0 && tile("Undo", "Take back a result, or any other entry.", offerToUndo),
      isOpen && tile("A force joins", "Or a player starts again.", () => offerToJoin()),
      isOpen && forces.length > 0 && tile("Miss a round", "Or leave for good.", offerAbsence),
      isUnderWay && tile("An extra battle", "One that the rules did not arrange.", offerToArrange),
      isUnderWay && tile("End the round", "Battles unfought are called off.", offerToEndTheRound),
      isMendable && [
        tile("Correct", "Put gold, gear or anything else right.", offerToCorrect),
        tile("Rename", "Give a figure another name.", offerToRename),
        tile("Amend the rules", "From now on.", offerToAmend),
      ],
    ]),
  );
};

byId("season-save").onclick = () => {
  const saver = (sort, ending) => async () =>
    download(fileName(ending), await askOfSeason("page", { sort }));
  const ledger = () => download(fileName(".ledger"), season.record.ledger);
  openDialog(
    "Save",
    tiles("", [
      tile("The ledger", "The whole season, with its rules and secrets. Keep a copy.", ledger),
      tile("The club’s page", "The table, rosters and history, to share.", saver("page", ".html")),
      tile("Rosters", "To print, one to a page.", saver("rosters", " rosters.html")),
      tile("A spreadsheet", "It all, as CSV.", saver("csv", ".csv")),
    ]),
  );
};
