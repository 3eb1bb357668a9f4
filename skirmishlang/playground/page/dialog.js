// The one dialog, and the parts that go in it.

import { byId, element } from "./dom.js";
import { telling } from "./notices.js";
import { Stopped } from "./python.js";

const dialog = byId("dialog");
let showing = new AbortController(); // It is aborted when what is in the dialog goes.

function setBusy(isBusy) {
  dialog.ariaBusy = String(isBusy);
  byId("dialog-waiting").hidden = !isBusy;
}

export function openDialog(title, ...parts) {
  showing.abort();
  showing = new AbortController();
  setBusy(false);
  byId("dialog-title").textContent = title;
  byId("dialog-mistakes").replaceChildren();
  byId("dialog-body").replaceChildren(...parts.flat().filter(Boolean));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  dialog.querySelector("input[type=text]")?.select();
}

export function closeDialog() {
  showing.abort();
  dialog.close();
}

// The dialog closes once the task is done, unless that gives false or is refused. Meanwhile it
// starts no other task. The task is given a signal, by which closing the dialog calls it off.
export const closing = (task) =>
  telling(async () => {
    if (dialog.ariaBusy === "true") return;
    const { signal } = showing;
    setBusy(true);
    try {
      if ((await task(signal)) !== false && !signal.aborted) closeDialog();
    } catch (failure) {
      if (!signal.aborted) dialog.scrollTop = 0; // A refusal is told at the top.
      throw signal.aborted ? new Stopped() : failure;
    } finally {
      if (!signal.aborted) setBusy(false);
    }
  }, byId("dialog-mistakes"));

// A task that has no dialog of its own to wait in.
export function waitFor(title, task) {
  openDialog(title);
  return closing(task)();
}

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
dialog.oncancel = () => showing.abort();
dialog.onmousedown = ({ target, clientX, clientY, detail }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const isOutside = clientX < left || clientX > right || clientY < top || clientY > bottom;
  if (target === dialog && isOutside && detail < 2) closeDialog();
};
// The second half of a double click would land on whatever the first had put there.
dialog.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest(".tile, .kept")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
