// The one way for an answer of Python's to change the work. It may come late, so it is used only
// if it is still wanted, and is about the work as it now stands.

import { notify } from "./notices.js";
import { desk, Stopped } from "./python.js";
import { work } from "./work.js";

// Asks again if the text changes meanwhile. Throws Stopped if the `signal` calls it off, or if
// other work has been opened.
export async function askOfTheWork(request, given, signal) {
  const { opening } = work;
  for (;;) {
    const { revision } = work;
    const answer = await desk.ask(request, { work: work.content, ...given });
    if (signal.aborted || opening !== work.opening) throw new Stopped();
    if (revision === work.revision) return answer;
  }
}

// Where the browser keeps nothing, other work takes the place of the only copy.
export function openOther(content, options) {
  if (work.isUnsafe && !confirm("Your changes could not be kept in this browser. Leave them?"))
    return false;
  work.open(content, options);
  return true;
}

// For a request that brings files, either into the open work or as work of their own.
export async function bringIn(request, given, signal) {
  const { work: content, is_new, shown, notes } = await askOfTheWork(request, given, signal);
  if (!is_new) work.change({ ...content, shown });
  else if (!openOther(content, { shown })) return;
  if (notes.length) notify(notes.join(" "), { stays: true });
}
