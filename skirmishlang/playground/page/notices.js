// Tells of mistakes and news.

import { button, byId, element } from "./dom.js";
import { Refusal, Stopped } from "./python.js";
import { onPane } from "./tabs.js";
import { work } from "./work.js";

const MILLISECONDS_TO_READ = 6000;

// `onGoTo` is given a mistake in one of the open files, when someone clicks on its place.
export const places = { onGoTo: () => {} };

export function listMistakes(holder, mistakes) {
  holder.replaceChildren(...mistakes.map(drawn));
}

function drawn(mistake) {
  const { severity, message, help, file, line } = mistake;
  const where = line && file.endsWith(".skirm") && `${file.split("/").at(-1)}, line ${line}`;
  const isOpen = where && Object.hasOwn(work.files, file);
  const place = isOpen ? button(where, () => places.onGoTo(mistake), "link") : where;
  return element(
    "p",
    { className: severity },
    element("b", {}, message),
    ` ${help} `,
    place && element("span", { className: "place" }, place),
  );
}

function noticeOf(words, isTrouble, offer) {
  const notice = element(
    "p",
    { className: isTrouble ? "notice trouble" : "notice" },
    element("span", {}, words),
    offer && button(offer[0], () => (notice.remove(), offer[1]()), "offer"),
    Object.assign(
      button("×", () => notice.remove()),
      { ariaLabel: "Close" },
    ),
  );
  byId("notices").append(notice);
  return notice;
}

let passing = null;

// News of the moment, which takes the place of the last. Plain news goes by itself. Trouble, and
// what has an `offer` or `stays`, goes when the work changes or another pane is shown.
// `offer` is the words and the task of a button, such as ["Undo", restore].
export function notify(words, { isTrouble = false, offer = null, stays = false } = {}) {
  passing?.remove();
  const notice = (passing = noticeOf(words, isTrouble, offer));
  if (!(isTrouble || offer || stays)) setTimeout(() => notice.remove(), MILLISECONDS_TO_READ);
  return notice;
}

// A state of affairs, which is shown until it is closed or its element is removed.
export const announce = (words, { isTrouble = false, offer = null } = {}) =>
  noticeOf(words, isTrouble, offer);

work.on("opened changed", () => passing?.remove());
onPane(() => passing?.remove());

// Wraps a task so that a refusal is told: in `holder` if there is one, and else in a notice.
// Either is taken away when the task is tried again.
export function telling(task, holder = null) {
  let notice = null;
  return async (...given) => {
    try {
      holder?.replaceChildren();
      notice?.remove();
      return await task(...given);
    } catch (failure) {
      if (failure instanceof Stopped) return;
      if (!(failure instanceof Refusal)) throw failure;
      const [{ message, help }] = failure.mistakes;
      if (holder) listMistakes(holder, failure.mistakes);
      else notice = notify(`${message} ${help}`, { isTrouble: true });
    }
  };
}
