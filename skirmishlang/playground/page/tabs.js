// Which pane is showing. On a narrow screen the text is one of them.

import { all, byId } from "./dom.js";

const isWide = matchMedia("(min-width: 56rem)");
const listeners = [];

export const onPane = (listener) => listeners.push(listener);
export const shownPane = () => document.body.dataset.pane;

export function showPane(name) {
  if (name === "text" && isWide.matches) return hideText(false);
  document.body.dataset.pane = name;
  for (const tab of all("#tabs [data-pane]")) tab.ariaCurrent = String(tab.dataset.pane === name);
  for (const pane of all(".pane")) pane.hidden = pane.id !== name;
  for (const listener of listeners) listener(name);
}

export function hideText(isHidden) {
  document.body.classList.toggle("wide-pane", isHidden);
  byId("widen").textContent = isHidden ? "Show the text" : "Hide the text";
}

for (const tab of all("#tabs [data-pane]")) tab.onclick = () => showPane(tab.dataset.pane);
byId("widen").onclick = () => hideText(!document.body.classList.contains("wide-pane"));
isWide.onchange = () => isWide.matches && shownPane() === "text" && showPane("board");
