// Tells of mistakes and news.

import { button, byId, element } from "./dom.js";
import { Refusal } from "./python.js";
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

// Trouble stays until it is closed or other news comes. The rest goes by itself.
// `offer` is the words and the task of a button, such as ["Undo", restore].
export function notify(words, { isTrouble = false, offer = null } = {}) {
  const notice = element(
    "p",
    { className: isTrouble ? "notice trouble" : "notice" },
    element("span", {}, words),
    offer && button(offer[0], () => (notice.remove(), offer[1]()), "offer"),
  );
  notice.append(
    Object.assign(
      button("×", () => notice.remove()),
      { ariaLabel: "Close" },
    ),
  );
  byId("notices").replaceChildren(notice);
  if (!isTrouble) setTimeout(() => notice.remove(), MILLISECONDS_TO_READ);
}

// Wraps a task so that a refusal is told: in `holder` if there is one, and else in a notice.
export const telling =
  (task, holder = null) =>
  async (...given) => {
    try {
      holder?.replaceChildren();
      return await task(...given);
    } catch (failure) {
      if (!(failure instanceof Refusal)) throw failure;
      const [{ message, help }] = failure.mistakes;
      if (holder) listMistakes(holder, failure.mistakes);
      else notify(`${message} ${help}`, { isTrouble: true });
    }
  };
