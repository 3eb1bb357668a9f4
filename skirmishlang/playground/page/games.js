// Keeps games in this browser. Each has a record of its own, and none takes another's place.

import { areTexts, forgetGame, freshId, readGame, Shelf } from "./storage.js";

export const keptGames = new Shelf("game", ({ title, log, note }) => areTexts([title, log, note]));

const RELEASED = "first"; // The first playground's one game is listed under this id.

// The newest first. The first playground's game joins the rest if there is room to move it.
export function allGames() {
  const first = readGame();
  const record = first && { title: first.title, log: first.log, note: "", changed: Date.now() };
  if (record && keptGames.write(freshId(), record)) forgetGame();
  const games = keptGames.all();
  if (readGame()) games.kept.push({ ...record, id: RELEASED });
  return games;
}

export function discardGame(id) {
  if (id === RELEASED) forgetGame();
  else keptGames.discard(id);
}

// Gives the function that saves one game, which says whether the browser has kept it.
// A game that is a season's battle has a `campaign`, which stays with it.
export function keeperOf(game) {
  let id = game.id && game.id !== RELEASED ? game.id : freshId();
  let last = game.log;
  return (news) => {
    const record = { ...news, campaign: game.campaign };
    if (game.campaign) record.title = `${game.campaign.title}: ${news.title}`;
    const stored = keptGames.read(id);
    if (stored?.log === record.log) last = record.log;
    // If another tab has played on in this game, both ways are kept.
    if (keptGames.has(id) && stored?.log !== last) id = freshId();
    if (stored?.log === record.log && stored.note === record.note) return true;
    const isKept = keptGames.write(id, record);
    if (isKept) last = record.log;
    return isKept;
  };
}
