// A game under way. Python says what is asked and what can be clicked, and this only shows it.

import { openDialog, tile, tiles } from "./dialog.js";
import { button, byId, download, element, latest } from "./dom.js";
import { addBadge, board, clearBoard, drawBoard, drawLayer, light } from "./match_map.js";
import { listMistakes, notify, telling } from "./notices.js";
import { desk, Stopped } from "./python.js";
import { hideText, onPane, shownPane } from "./tabs.js";
import { report } from "./watch.js";

const match = byId("match");
let host = null; // Whoever opened the game gave its record as `game`, and `keep` and `leave`.
let shown = null;
let isBusy = false; // An answer is on its way, so nothing on the screen can be trusted.
const whenIdle = [];
let odds = new Map(); // those of this step's entries, as they come in
let entryButtons = [];
let canKeep = true;
let hasRoom = false;

// A listener is given each view and the game's record, and gives what else the player can do. Each
// has a `title`, `words` and a `task`. It is under More, and by the question too if it `isDue`.
const offerers = [];
export const onOffer = (listener) => offerers.push(listener);
const offers = () => offerers.flatMap((each) => each(shown, host.game)).filter(Boolean);

// Says whether the browser has kept the game.
export function openMatch(view, opener) {
  [host, canKeep] = [opener, true];
  keep(view, opener);
  show(view);
  byId("prompt").focus({ preventScroll: true });
  return canKeep;
}

export function closeMatch() {
  match.hidden = true;
  host = shown = null;
  setBusy(false);
  clearBoard();
  makeRoom();
}

// A game or a season needs the whole screen, and gives it back afterwards.
export function makeRoom() {
  const isPlaying = shownPane() === "play" && !(match.hidden && byId("season").hidden);
  if (isPlaying !== hasRoom) hideText(isPlaying);
  hasRoom = isPlaying;
  document.body.classList.toggle("playing", isPlaying);
}

onPane(makeRoom);

function setBusy(now) {
  isBusy = now;
  match.ariaBusy = shown && String(now);
  if (!now) for (const resume of whenIdle.splice(0)) resume();
}

export async function command(name, given) {
  if (isBusy || !shown) throw new Stopped();
  const sender = host;
  setBusy(true);
  try {
    const view = await desk.ask(`match.${name}`, given);
    keep(view, sender); // even if the game has been left meanwhile
    if (host === sender) show(view);
    return { view, isKept: canKeep };
  } finally {
    if (host === sender) setBusy(false);
  }
}

const send = telling(command, byId("match-mistakes"));

// The second half of a double click would land on whatever the first had put under the pointer.
const once =
  (task) =>
  ({ detail, currentTarget }) =>
    detail <= 1 && currentTarget.ariaDisabled !== "true" && task();

function show(view) {
  const isNew = view.step !== shown?.step;
  const focused = match.contains(document.activeElement) && document.activeElement;
  shown = view;
  setBusy(false);
  if (isNew) showStep(view);
  showTools(view);
  showOffers();
  for (const [number, each] of entryButtons.entries())
    each.classList.toggle("proposed", Boolean(view.entries[number].is_picked));
  showHow();
  const isOpen = {
    "ask-hint": view.can_decide,
    undo: view.can_undo,
    back: view.can_go_back,
    decline: view.can_pass,
    confirm: view.can_confirm || view.is_over,
  };
  // They keep their places and the focus, whether or not they can be pressed.
  for (const [id, can] of Object.entries(isOpen)) byId(id).ariaDisabled = String(!can);
  showReport([]);
  listMistakes(byId("match-mistakes"), view.mistakes);
  if (view.notices.length) notify(view.notices.join(" "));
  drawBoard(view);
  if (focused && !match.contains(document.activeElement))
    (byId(focused.id) ?? byId("prompt")).focus({ preventScroll: true });
  if (isNew) telling(fillIn)(view);
}

function showStep(view) {
  odds = new Map();
  byId("ask-odds").hidden = true;
  byId("match-title").textContent = view.title;
  byId("when").textContent = view.when;
  byId("scores").replaceChildren(...view.sides.map(scoreLine));
  byId("prompt").textContent = view.prompt;
  byId("wording").replaceChildren(
    ...(view.occasion ? [element("p", { className: "occasion" }, view.occasion)] : []),
    ...view.rules.map(ruleLine),
  );
  entryButtons = view.entries.map(entryButton);
  const thoseThat = (isListed) =>
    entryButtons.filter((_, n) => view.entries[n].is_listed === isListed);
  byId("entries").replaceChildren(...thoseThat(true));
  byId("callout").replaceChildren(...thoseThat(false));
  const box = byId("typed").elements.text;
  byId("typed").hidden = !view.typed;
  [box.placeholder, box.ariaLabel, box.value] = [view.typed, view.typed, ""];
  byId("answers").scrollTop = 0;
  showStory(view.story);
}

function showTools({ tools }) {
  byId("tools").replaceChildren(
    ...tools.map(({ words, is_picked }, number) =>
      Object.assign(
        button(
          words,
          once(() => send("use", { number })),
          "small",
        ),
        { id: `tool-${number}`, ariaPressed: is_picked === null ? null : String(is_picked) },
      ),
    ),
  );
}

function showOffers() {
  const due = offers().filter(({ isDue }) => isDue);
  byId("offers").replaceChildren(
    ...due.map(({ title, task }, n) => button(title, once(telling(task)), n ? "" : "primary")),
  );
}

function showHow() {
  const { refusal, said, plan_words, how, entries } = shown;
  const chance = odds.get(entries.findIndex(({ is_picked }) => is_picked));
  const words = refusal || said || plan_words || how;
  byId("how").className = refusal ? "refused" : "";
  byId("how").replaceChildren(
    ...(chance && !refusal ? [element("b", { className: "chance" }, `${chance}. `)] : []),
    words,
  );
}

function coloured(made, colour) {
  made.style.setProperty("--side", colour);
  return made;
}

const scoreLine = ({ name, score, colour, is_asked }) =>
  coloured(
    element("li", { ariaCurrent: String(is_asked) }, element("b", {}, name), ` ${score}`),
    colour,
  );

const ruleLine = ({ name, wording, lines }) =>
  wording
    ? element("p", { className: "rule" }, element("b", {}, `${name}: `), wording)
    : element(
        "details",
        {},
        element("summary", {}, `The rule “${name}”`),
        element("pre", {}, lines),
      );

// Lines that are there already are left alone, so that a screen reader tells only the new ones.
function showStory(story) {
  const list = byId("story");
  const kept = story.findIndex(({ text }, n) => list.children[n]?.textContent !== text);
  const from = kept < 0 ? story.length : kept;
  while (list.children.length > from) list.lastChild.remove();
  list.append(
    ...story
      .slice(from)
      .map(({ kind, text, colour }) => coloured(element("li", { className: kind }, text), colour)),
  );
  showLatest();
}

const showLatest = () => (byId("story-scroll").scrollTop = byId("story-scroll").scrollHeight);
new ResizeObserver(showLatest).observe(byId("story-scroll"));

function entryButton({ words, note }, number) {
  const made = button(
    element("b", {}, words),
    once(() => send("pick", { number })),
  );
  if (note) made.append(" ", element("small", {}, note));
  made.onpointerenter = made.onfocus = () => (light(number), preview(shown, { number }));
  made.onpointerleave = made.onblur = () => (light(null), preview(shown, null));
  return made;
}

function keep({ title, when, people, prompt, is_over, log, post }, opener) {
  if (!log) return;
  const { game, side, letters, holder } = post ?? {};
  const go = holder && (holder === side ? "Your go, by post" : `Waiting for ${holder}`);
  const note = [people.join(" and "), is_over ? prompt : when, go].filter(Boolean).join(" · ");
  const isKept = opener.keep({ title, note, log, post: post && { game, side, letters } });
  if (!isKept && canKeep) {
    const words = "This browser has no room to keep the game. Save it as a file, under “More”.";
    notify(words, { isTrouble: true });
  }
  canKeep = isKept;
}

// Gives a way to ask about the present step, which gives nothing once the game has moved on.
function enquiry() {
  const [opener, { step }] = [host, shown];
  const stands = () => host === opener && shown.step === step;
  return async (request, given) => {
    while (isBusy) await new Promise((resolve) => whenIdle.push(resolve));
    const answer = stands() && (await desk.ask(request, given));
    return stands() && answer;
  };
}

// What takes longer to work out comes after the question is on the screen.
async function fillIn({ wants_a_place, entries }) {
  const ask = enquiry();
  const spots = wants_a_place && (await ask("match.spots"));
  if (spots) drawLayer("spots", spots);
  await findOdds(ask, entries.keys(), entries, false);
}

async function findOdds(ask, numbers, entries, is_patient) {
  for (const number of numbers) {
    const isWanted = entries[number].has_odds && !odds.has(number);
    const found = isWanted && (await ask("match.odds", { number, is_patient }));
    if (found?.is_slow) return void (byId("ask-odds").hidden = false);
    if (!found || odds.has(number)) continue;
    odds.set(number, found.words);
    entryButtons[number].append(element("small", { className: "chance" }, found.words));
    addBadge(number, found.badge);
    if (shown.entries[number].is_picked) showHow();
  }
}

// They are those of the answer that is laid out, or else of each in turn.
byId("ask-odds").onclick = telling(async ({ currentTarget: pressed }) => {
  const { entries } = shown;
  const picked = entries.findIndex(({ is_picked }) => is_picked);
  pressed.ariaBusy = "true";
  try {
    await findOdds(enquiry(), picked < 0 ? entries.keys() : [picked], entries, true);
  } finally {
    pressed.ariaBusy = "false";
  }
});

const preview = latest(
  telling(async (view, pointed) => {
    if (!view || view !== shown || isBusy) return;
    const drawn = pointed ? await desk.ask("match.preview", pointed) : "";
    if (view === shown) drawLayer("preview", drawn);
  }),
);

// The report takes the place of the table, and the same button brings that back.
function showReport(parts) {
  byId("match-report").replaceChildren(...parts);
  byId("confirm").textContent = parts.length ? "Board" : shown.is_over ? "Report" : "Confirm";
}

const toggleReport = telling(async () => {
  if (byId("match-report").firstChild) return showReport([]);
  const page = await enquiry()("match.report");
  if (page) showReport(report(page));
});

function offerMore() {
  const { can_decide, title, victory, post } = shown;
  const order = (name, words, request, given) =>
    can_decide && tile(name, words, () => void send(request, given));
  const save = async () => download(`${title}.log`, await desk.ask("match.log"));
  openDialog(
    title,
    tiles(
      "",
      [
        ...offers().map((each) => tile(each.title, each.words, each.task)),
        order("Choose for me", "The standard bot answers this question.", "auto"),
        order("Play this phase for me", "Undo takes it all back.", "auto", { whole_phase: true }),
        !post && order("Umpire", "Move or remove a model, or change its wounds.", "correct"),
        !post && order("Roll off", "A die for each side, to settle a dispute.", "roll_off"),
        tile("Save as a file", "The whole game so far, with its rules.", save),
        tile("Leave", "The game is kept, and listed under Play.", () => host?.leave()),
      ].filter(Boolean),
    ),
    victory.length > 0 && [element("h3", {}, "How to win"), ...victory.map(ruleLine)],
  );
}

board.onClick = (spot) => send("click", spot);
board.onPoint = (spot) => (shown?.wants_a_place || shown?.marks) && preview(shown, spot);
for (const name of ["decline", "back"]) byId(name).onclick = once(() => send(name));
byId("undo").onclick = () => shown.can_undo && send("undo");
byId("ask-hint").onclick = once(() => send("hint"));
byId("confirm").onclick = once(() => (shown.is_over ? toggleReport() : send("confirm")));
byId("match-menu").onclick = offerMore;
byId("whole-story").onclick = ({ target }) =>
  (target.ariaExpanded = String(target.ariaExpanded !== "true"));
byId("typed").onsubmit = (event) => {
  event.preventDefault();
  send("type", { text: event.target.elements.text.value });
};
match.onkeydown = ({ key }) => {
  if (key === "Escape" && shown?.can_go_back) send("back");
};
