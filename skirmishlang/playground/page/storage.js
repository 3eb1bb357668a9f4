// Keeps work in this browser: one entry for each piece of work, and one for the game under way.

const VERSION = 1;
const WORK = "skirmishlang.work.";
const GAME = "skirmishlang.game";
const OPEN = "skirmishlang.open";

// A browser may refuse all storage, or be out of room.
function attempt(task, otherwise) {
  try {
    return task();
  } catch {
    return otherwise;
  }
}

function read(key) {
  const entry = attempt(() => JSON.parse(localStorage.getItem(key)), null);
  return entry?.version === VERSION ? entry : null;
}

const write = (key, entry) =>
  attempt(
    () => (localStorage.setItem(key, JSON.stringify({ version: VERSION, ...entry })), true),
    false,
  );

const isText = (value) => typeof value === "string";
const areTexts = (values) => Array.isArray(values) && values.every(isText);

// Null if it is missing, damaged or from a newer playground. Such an entry is left as it is.
export function readWork(id) {
  const entry = read(WORK + id);
  const { files, main, title, changed } = entry ?? {};
  const isSound =
    files &&
    [Object.values(files), entry.with, entry.set, [main, title]].every(areTexts) &&
    [main, ...entry.with].every((name) => Object.hasOwn(files, name)) &&
    Number.isFinite(changed);
  return isSound ? { ...entry, id } : null;
}

export const writeWork = (id, entry) => write(WORK + id, entry);
export const forgetWork = (id) => attempt(() => localStorage.removeItem(WORK + id));
export const hasWork = (id) => attempt(() => localStorage.getItem(WORK + id) !== null, false);

// The newest first, and a count of the entries that cannot be read.
export function allWork() {
  const keys = attempt(() => Object.keys(localStorage), []).filter((key) => key.startsWith(WORK));
  const sound = keys.map((key) => readWork(key.slice(WORK.length))).filter(Boolean);
  return {
    kept: sound.sort((a, b) => b.changed - a.changed),
    unreadable: keys.length - sound.length,
  };
}

// Each tab comes back to its own work, and a new tab to what was opened last.
export const lastOpened = () =>
  attempt(() => sessionStorage.getItem(OPEN) ?? localStorage.getItem(OPEN), null);
export const noteOpened = (id) =>
  attempt(() => [sessionStorage, localStorage].map((each) => each.setItem(OPEN, id)));

export function readGame() {
  const entry = read(GAME);
  return areTexts([entry?.log, entry?.title]) ? entry : null;
}

export const writeGame = (title, log) => write(GAME, { title, log });
