// A season under way. Python is given its ledger and a task, and says what to keep and to show.

import { all, button, byId, download, element, frame } from "./dom.js";
import { enterMatch, onLobby, showInstead, showLobby } from "./lobby.js";
import { announce, listMistakes, notify, telling } from "./notices.js";
import { borrow, desk, giveBack, Refusal, Stopped } from "./python.js";
import { questionPanel, resultForm, storyList } from "./season_panels.js";
import { isSame, keepSeason, keptSeasons } from "./seasons.js";
import { report } from "./watch.js";

const screen = byId("season");
const WITHOUT_ITS_HEADING =
  "main { padding: 0 } .season > header > :not(:last-child), .pair > :nth-child(2) { display: none }";
let working = null; // The Python that is at a task.
let drawn = null; // The ledger that the tables show.
let unsafe = null;

// `record` is what is kept, and `view` what Python made of it. `drawRound` gives the round's part.
export const season = { record: null, view: null, drawRound: null };
export const told = (task) => telling(task, byId("season-mistakes"));
export const fileName = (ending) => `${season.view.title.replaceAll("/", "-")}${ending}`;
export const askOfSeason = (request, given) =>
  desk.ask(`match.season.${request}`, { ledger: season.record.ledger, ...given });

// It is stored or new, and has a ledger at least.
export async function openSeason(record) {
  const view = await showInstead(screen, () =>
    desk.ask("match.season.do", { ledger: record.ledger, task: record.task }),
  );
  setWorking(null);
  byId("season-dice").checked = Boolean(record.own_dice);
  season.record = record;
  await accept(record, view);
}

// Throws a Refusal if the deed is turned down, and then nothing has changed.
export const carryOut = (deed, people = null) =>
  proceed({ deed, people, own_dice: byId("season-dice").checked, words: [] });

async function proceed(task) {
  if (working) throw new Stopped();
  const { record } = season;
  const python = task?.deed.do === "fight" ? borrow() : desk;
  setWorking(python);
  let view;
  try {
    view = await python.ask("match.season.do", { ledger: record.ledger, task });
  } finally {
    if (working === python) setWorking(null);
    if (python !== desk) giveBack(python);
  }
  if (view.is_refused && !task.words.length && view.ledger === record.ledger)
    throw new Refusal(view.mistakes);
  await accept(record, view);
}

function setWorking(python) {
  working = python;
  screen.ariaBusy = String(Boolean(python));
  byId("season-now").inert = Boolean(python);
  byId("season-fighting").hidden = !python || python === desk;
}

// What has been done is kept, even if the season has been left meanwhile.
async function accept(last, view) {
  const { ledger, task, title, note } = view;
  const isNews = !last.id || !isSame(last, view);
  const isShown = season.record?.id === last.id && !screen.hidden;
  const draft = view.form && !isNews ? last.draft : undefined;
  const record = isNews ? keep(last, { ledger, task, title, note, draft }) : last;
  if (!isShown) return;
  Object.assign(season, { record, view });
  show(view);
  if (view.ready) await takeUp(view.ready);
}

function keep(last, changes) {
  const record = keepSeason(last, changes);
  if (last.id && record.id !== last.id)
    announce("Another tab has changed this season, so yours is now a copy. Both are under Play.");
  unsafe?.remove();
  const save = ["Save it", () => download(`${record.title}.ledger`, record.ledger)];
  const words = "This browser has no room to keep the season.";
  unsafe = record.isKept ? null : announce(words, { isTrouble: true, offer: save });
  return record;
}

// A battle is ready, to be fought in the way that was asked for.
async function takeUp({ way, battle, ...terms }) {
  const { id, ledger } = season.record;
  const { title } = season.view.battles.find((each) => each.id === battle);
  if (way === "play") {
    const campaign = { season: id, battle, title, people: terms.is_by_post ? null : terms.people };
    await enterMatch("match.season.play", { ledger, battle, ...terms }, { campaign });
  } else if (way === "bundle") {
    const content = atob(await askOfSeason("bundle", { battle }));
    download(`${title}.skirmz`, Uint8Array.from(content, (letter) => letter.charCodeAt(0)));
  }
}

function show(view) {
  const { title, note, mistakes, latest, guessed } = view;
  byId("season-title").textContent = title;
  byId("season-note").textContent = note;
  listMistakes(byId("season-mistakes"), mistakes);
  byId("season-now").replaceChildren(...panel(view).flat().filter(Boolean));
  byId("season-latest").hidden = Boolean(view.task);
  byId("season-news").replaceChildren(
    ...latest.flatMap((each) => [element("h4", {}, each.title), storyList(each.story)]),
  );
  byId("season-guessed").textContent = guessed.length
    ? `The bots have no tactics for ${guessed.join(", ")}, so they went by chance.`
    : "";
  byId("season-report").replaceChildren();
  byId("season-watch").hidden = !view.report;
  byId("so-far")?.scrollTo(0, byId("so-far").scrollHeight);
  (byId("season-prompt") ?? byId("season-title")).focus({ preventScroll: true });
  byId("play").scrollTop = 0;
  telling(drawTables)();
}

function panel({ question, form, task, ready }) {
  const goOn = told((changes) => proceed(changes && { ...task, ...changes }));
  if (question) return questionPanel(question, task, goOn);
  if (!form) return season.drawRound();
  const hooks = {
    onDraft: (draft) => (season.record = keep(season.record, { draft })),
    onEnter: told((answers) =>
      carryOut({ do: "table", battle: ready.battle, answers }).finally(showMistakes),
    ),
    onCancel: () => goOn(null),
  };
  return [resultForm(form, season.record.draft ?? {}, hooks)];
}

const showMistakes = () => (byId("play").scrollTop = 0);

async function drawTables() {
  const { ledger } = season.record;
  if (ledger === drawn) return;
  const page = await askOfSeason("page");
  if (ledger !== season.record?.ledger) return;
  drawn = ledger;
  // In a frame with no address, a link to a part of it would lead to the playground.
  const linked = page.replaceAll('<a href="#', '<a href="about:srcdoc#');
  byId("season-tables").replaceChildren(
    frame("The table, the rosters and the history", linked, { style: WITHOUT_ITS_HEADING }),
  );
}

onLobby(() => {
  if (working !== desk) working?.stop();
  screen.hidden = true;
  season.record = season.view = drawn = null;
  for (const each of all("#season-tables, #season-report", screen)) each.replaceChildren();
});
byId("season-leave").onclick = () => showLobby();
byId("season-fighting").append(button("Stop", () => working?.stop()));
byId("season-dice").onchange = told(({ target: { checked: own_dice } }) => {
  season.record = keep(season.record, { own_dice });
});
byId("season-watch").onclick = () =>
  byId("season-report").replaceChildren(...report(season.view.report));

// What another tab does to this season shows here at once.
addEventListener("storage", async () => {
  const { record } = season;
  const stored = record?.isKept !== false && record && keptSeasons.read(record.id);
  if (!stored || working || isSame(stored, record)) return;
  await told(() => openSeason(stored))();
  notify("Another tab has gone on with this season.");
});
addEventListener("beforeunload", (event) => unsafe?.isConnected && event.preventDefault());
