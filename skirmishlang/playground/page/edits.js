// The one way for an answer of Python's to change the work. It may come late, so it is used only
// if it is still wanted, and is about the work as it now stands.

import { notify } from "./notices.js";
import { desk, Refusal, Stopped } from "./python.js";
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
  takeIn(await askOfTheWork(request, given, signal));
}

// For what was found out about one revision of the work, and may be untrue of any other.
export async function bringInUnlessChanged(revision, request, given, signal) {
  const answer = await askOfTheWork(request, given, signal);
  if (revision !== work.revision)
    throw Refusal.saying("Your work has changed since this was found, so it is left as it is.");
  takeIn(answer);
}

function takeIn({ work: content, is_new, shown, notes }) {
  if (!is_new) work.change({ ...content, shown });
  else if (!openOther(content, { shown })) return;
  if (notes.length) notify(notes.join(" "), { stays: true });
}
