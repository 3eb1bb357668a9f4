// Keeps seasons in this browser. Each has its ledger, and the task that is under way, if any.

import { areTexts, freshId, Shelf } from "./storage.js";

export const keptSeasons = new Shelf(
  "season",
  ({ title, note, ledger, task }) =>
    areTexts([title, note, ledger]) && (!task || (task.deed && areTexts(task.words))),
);

export const isSame = (a, b) =>
  a.ledger === b.ledger && JSON.stringify(a.task) === JSON.stringify(b.task);

// Gives the record as it now is, with `isKept`. If another tab has changed the season since `last`
// was read, both ways are kept, and this one has a new id.
export function keepSeason(last, changes) {
  const stored = keptSeasons.read(last.id);
  const { id, changed, isKept, asStored = last, ...record } = { ...last, ...changes };
  const isOvertaken = stored
    ? !isSame(stored, asStored) && !isSame(stored, record)
    : keptSeasons.has(id);
  const kept = { ...record, id: id && !isOvertaken ? id : freshId() };
  if (keptSeasons.write(kept.id, record)) return { ...kept, isKept: true };
  return { ...kept, isKept: false, asStored };
}
