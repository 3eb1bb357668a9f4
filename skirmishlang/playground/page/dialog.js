// The one dialog, and the parts that go in it.

import { byId, element } from "./dom.js";
import { telling } from "./notices.js";

const dialog = byId("dialog");

export function openDialog(title, ...parts) {
  byId("dialog-title").textContent = title;
  byId("dialog-mistakes").replaceChildren();
  byId("dialog-body").replaceChildren(...parts.flat().filter(Boolean));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  dialog.querySelector("input[type=text]")?.select();
}

export const closeDialog = () => dialog.close();

// The dialog closes once the task is done, unless that gives false or is refused.
export const closing = (task) =>
  telling(async () => (await task()) !== false && closeDialog(), byId("dialog-mistakes"));

export const tile = (title, words, task, tag = "") =>
  element(
    "button",
    { type: "button", className: "tile", onclick: closing(task) },
    element("b", {}, title),
    tag && element("small", { className: "kicker" }, tag),
    element("span", {}, words),
  );

export const tiles = (heading, items) =>
  items.length
    ? [heading && element("h3", {}, heading), element("div", { className: "tiles" }, items)]
    : [];

byId("dialog-close").onclick = closeDialog;
dialog.onmousedown = ({ target, clientX, clientY }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  if (target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom))
    closeDialog();
};
