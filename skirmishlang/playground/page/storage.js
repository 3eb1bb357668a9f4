// Keeps work, games and other records in this browser.

const VERSION = 1;
const GAME = "skirmishlang.game";
const OPEN = "skirmishlang.open";
const BIN = "skirmishlang.deleted.";
export const DAYS_IN_THE_BIN = 30;

// A browser may refuse all storage, or be out of room.
function attempt(task, otherwise) {
  try {
    return task();
  } catch {
    return otherwise;
  }
}

const parsed = (key) => attempt(() => JSON.parse(localStorage.getItem(key)), null);
const keysUnder = (prefix) =>
  attempt(() => Object.keys(localStorage), []).filter((key) => key.startsWith(prefix));
const remove = (key) => attempt(() => localStorage.removeItem(key));
const deletedAt = (key) => parsed(key)?.deleted ?? 0;

// What was deleted gives way, oldest first, when there is no room.
function store(key, entry) {
  const isStored = () =>
    attempt(() => (localStorage.setItem(key, JSON.stringify(entry)), true), false);
  if (isStored()) return true;
  const binned = keysUnder(BIN).sort((a, b) => deletedAt(a) - deletedAt(b));
  return binned.some((each) => (remove(each), isStored()));
}

// The entry is taken out first, so that a move needs next to no room.
function move(from, to, changes) {
  const entry = parsed(from);
  if (!entry) return false;
  remove(from);
  if (store(to, { ...entry, ...changes })) return true;
  store(from, entry);
  return false;
}

export const freshId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const isText = (value) => typeof value === "string";
export const areTexts = (values) => Array.isArray(values) && values.every(isText);

// Records of one kind, each under `skirmishlang.KIND.ID`. One that is read has its `id`, and
// `changed`, the time at which it was written.
export class Shelf {
  #prefix;
  #bin;
  #isSound;
  #version;

  // `isSound` is asked of records of this `version` and earlier ones.
  constructor(kind, isSound, version = VERSION) {
    [this.#prefix, this.#bin] = [`skirmishlang.${kind}.`, `${BIN}${kind}.`];
    [this.#isSound, this.#version] = [isSound, version];
  }

  // Null if it is missing, damaged or from a newer playground. Such a record is left as it is.
  read(id) {
    return this.#read(this.#prefix, id);
  }

  // False if the browser would not keep it.
  write(id, record) {
    return store(this.#prefix + id, { changed: Date.now(), ...record, version: this.#version });
  }

  has(id) {
    return attempt(() => localStorage.getItem(this.#prefix + id) !== null, false);
  }

  // Puts it in the bin, from which `restore` takes it.
  discard(id) {
    if (!move(this.#prefix + id, this.#bin + id, { deleted: Date.now() }))
      remove(this.#prefix + id);
  }

  // It never takes the place of a record that has been written since.
  restore(id) {
    return move(this.#bin + id, this.#prefix + (this.has(id) ? freshId() : id), {
      deleted: undefined,
    });
  }

  // The newest first, and a count of the records that cannot be read.
  all() {
    const under = (prefix) =>
      keysUnder(prefix).map((key) => this.#read(prefix, key.slice(prefix.length)));
    const newestFirst = (records, time) =>
      records.filter(Boolean).sort((a, b) => b[time] - a[time]);
    const records = under(this.#prefix);
    return {
      kept: newestFirst(records, "changed"),
      deleted: newestFirst(under(this.#bin), "deleted"),
      unreadable: records.filter((each) => !each).length,
    };
  }

  #read(prefix, id) {
    const record = parsed(prefix + id);
    const isSound =
      Number.isInteger(record?.version) &&
      record.version <= this.#version &&
      Number.isFinite(record.changed) &&
      this.#isSound(record);
    return isSound ? { ...record, id } : null;
  }
}

export const keptWork = new Shelf(
  "work",
  ({ files, main, with: added, set, title }) =>
    files &&
    [Object.values(files), added, set, [main, title]].every(areTexts) &&
    [main, ...added].every((name) => Object.hasOwn(files, name)),
);

// Each tab comes back to its own work, and a new tab to what was opened last.
export const lastOpened = () =>
  attempt(() => sessionStorage.getItem(OPEN) ?? localStorage.getItem(OPEN), null);
export const noteOpened = (id) =>
  attempt(() => [sessionStorage, localStorage].map((each) => each.setItem(OPEN, id)));

// The first playground kept one game, under a key of its own.
export function readGame() {
  const entry = parsed(GAME);
  return entry?.version === VERSION && areTexts([entry.log, entry.title]) ? entry : null;
}

export const forgetGame = () => remove(GAME);

for (const key of keysUnder(BIN))
  if (Date.now() - deletedAt(key) > DAYS_IN_THE_BIN * 86_400_000) remove(key);
