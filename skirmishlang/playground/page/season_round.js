// A round's battles, and the ways in which each gets its result.

import { closeDialog, openDialog, tile, tiles } from "./dialog.js";
import { button, element } from "./dom.js";
import { faint, labelled, openForm, pickFiles, select } from "./forms.js";
import { allGames } from "./games.js";
import { botChoices, resume } from "./lobby.js";
import { onOffer } from "./match.js";
import { desk, Refusal } from "./python.js";
import { carryOut, openSeason, season, told } from "./season.js";
import { once } from "./season_panels.js";
import { keptSeasons } from "./seasons.js";

const POST = "by post"; // No bot has a space in its name.
const FRIEND = "a friend";

// The season's own screen shows how it goes, so the dialog is out of the way.
const start = (...given) => (closeDialog(), void told(carryOut)(...given));
const prepare = ({ id }, then, people) => start({ do: "prepare", battle: id, then }, people);

function offerToPlay(battle) {
  const { forces } = battle;
  const friends = [
    [FRIEND, "a friend at this screen"],
    [POST, "a friend, by post"],
  ];
  const against = [...botChoices(season.view.bots), ...(forces.length > 1 ? friends : [])];
  against[0] = ["", "its usual bot"];
  openForm(
    battle.title,
    [
      labelled("I command", select("force", forces.map(({ id, name }) => [id, name]))),
      labelled("against", select("bot", against)),
    ],
    "Start the game",
    ({ force, bot }) => {
      const people = bot === FRIEND ? forces.map(({ id }) => id) : [force];
      const is_by_post = bot === POST;
      const own_dice = Boolean(season.record.own_dice);
      const terms = { people, is_by_post, own_dice, bot: is_by_post || bot === FRIEND ? "" : bot };
      prepare(battle, { way: "play", ...terms }, is_by_post ? null : people);
    },
  );
}

function offerBots(battle) {
  const bots = botChoices(season.view.bots);
  bots[0] = ["", "their usual bots"];
  const asked = battle.forces.map(({ id, name }) => [id, `ask me for ${name}`]);
  openForm(
    battle.title,
    [
      labelled("Fought by", select("bot", bots)),
      labelled(
        "Choices before and after it",
        select("asked", [["", "leave them to bots"], ["all", "ask me for all"], ...asked]),
      ),
    ],
    "Fight",
    ({ bot, asked: who }) =>
      start({ do: "fight", battle: battle.id, bot }, who === "all" ? null : who ? [who] : []),
  );
}

async function enterFile(file, people) {
  try {
    await carryOut({ do: "file", ...file }, people);
  } catch (failure) {
    if (failure.mistakes?.[0].code !== "other-rules") throw failure;
    const words = element("p", {}, `${failure.message} The history will say so.`);
    openForm("The season has changed", [words], "Enter it anyway", () =>
      carryOut({ do: "file", ...file, anyway: true }, people),
    );
  }
}

const fromFile = () => pickFiles(([file]) => enterFile(file));

function offerWays(battle) {
  openDialog(
    battle.title,
    tiles("", [
      tile("On a real table", "Say who won and who fell.", () => prepare(battle, { way: "table" })),
      tile("Play it here", "Against a bot or a friend, or by post.", () => offerToPlay(battle)),
      tile("Let bots fight it", "You can watch it afterwards.", () => offerBots(battle)),
      tile("From a file", "The battle’s log, or its result as text.", () => (fromFile(), false)),
      tile("Save the battle", "With today’s rosters, to play or print elsewhere.", () =>
        prepare(battle, { way: "bundle" }),
      ),
    ]),
  );
}

function battleRow(battle) {
  const { id, title, scenario, verdict } = battle;
  const games = allGames().kept.filter(
    ({ campaign }) => !verdict && campaign?.season === season.record.id && campaign.battle === id,
  );
  const ways = button("Get its result", () => offerWays(battle), "primary");
  return element(
    "li",
    { className: "card" },
    element("div", {}, element("b", {}, title), faint(verdict || scenario)),
    !verdict && !season.view.due && Object.assign(ways, { ariaLabel: `Get its result: ${title}` }),
    games.map((game) => button(`Go on with the game: ${game.note}`, () => resume(game), "link")),
  );
}

export function offerToArrange() {
  const { forces, scenarios, open_to_all } = season.view;
  const names = forces.map(({ name }) => [name, name]);
  const seats = names.map((_, n) => select(n, n ? [["", "nobody"], ...names] : names));
  if (seats[1]) seats[1].selectedIndex = 2;
  const scenario = select("scenario", scenarios);
  if (open_to_all) scenario.value = open_to_all;
  const rows = seats.map((each, n) => labelled(`Side ${n + 1}`, each));
  const form = openForm(
    "Arrange a battle",
    [...rows, labelled("Scenario", scenario)],
    "Arrange it",
    ({ scenario: name, ...sides }) =>
      carryOut({ do: "arrange", forces: Object.values(sides).filter(Boolean), scenario: name }),
  );
  // There is always one empty side to be filled, and no more.
  form.onchange = () => {
    const last = seats.findLastIndex(({ value }) => value);
    rows.forEach((row, n) => (row.hidden = n > last + 1));
  };
  form.onchange();
}

season.drawRound = () => {
  const { battles, due, idle, is_over, is_in_a_round, open_to_all, forces } = season.view;
  const step = (words, deed) => button(words, once(() => start({ do: deed })), "primary");
  if (is_over) return [];
  const isIdle = !due && battles.every(({ verdict }) => verdict);
  return [
    due && [element("p", {}, `Still to be played: ${due}.`), step("Go on", "go_on")],
    battles.length > 0 && element("ul", { id: "battles" }, battles.map(battleRow)),
    idle.length > 0 && faint(`No battle this round: ${idle.join(", ")}.`),
    !due && open_to_all && faint("Whoever turns up may fight."),
    !is_in_a_round && isIdle && faint(`Forces so far: ${forces.length}. Add them under Organise.`),
    element(
      "p",
      { className: "row" },
      !due && open_to_all && button("Arrange a battle", offerToArrange, "primary"),
      isIdle && step(is_in_a_round ? "End the round" : "Begin the campaign", "end_round"),
    ),
  ];
};

function seasonOf({ season: id }) {
  const record = keptSeasons.read(id);
  if (record) return record;
  throw Refusal.saying(
    "This game’s season is not in this browser.",
    "Restore it under Play, or save the game as a file and enter that in the season.",
  );
}

// The game stays under Play, so its result can be entered again after an undo.
async function enterResult(campaign) {
  const text = await desk.ask("match.log");
  await openSeason(seasonOf(campaign));
  if (season.view.task)
    throw Refusal.saying("First finish what is asked here.", "The game is kept with its battle.");
  await enterFile({ name: "the game", text, is_live: true }, campaign.people);
}

onOffer(({ is_over, post }, { campaign }) => [
  campaign &&
    is_over &&
    !post?.can_send && {
      title: "Enter the result",
      words: "In the season, which then plays the aftermath.",
      task: () => enterResult(campaign),
      isDue: true,
    },
  campaign && {
    title: "Back to the season",
    words: "The game is kept with its battle.",
    task: () => openSeason(seasonOf(campaign)),
  },
]);
