// Starts the page. Each of these modules looks after its own part of it.

import "./board.js";
import "./layers.js";
import "./odds.js";
import "./play.js";
import "./saving.js";
import "./sheets.js";
import "./simulate.js";
import { closeDialog, openDialog } from "./dialog.js";
import { byId } from "./dom.js";
import { select } from "./editor.js";
import { announce, places } from "./notices.js";
import { offlineState } from "./offline.js";
import { openAtStart } from "./opening.js";
import { showPane } from "./tabs.js";
import { work } from "./work.js";

places.onGoTo = (mistake) => {
  closeDialog();
  showPane("text");
  select(mistake);
};
let unsafe = null;
work.on("safety", () => {
  const words = "This browser will not keep your work: it is full, or private. Use Save before you leave.";
  unsafe?.remove();
  unsafe = work.isUnsafe ? announce(words, { isTrouble: true }) : null;
});
work.on("copied", () =>
  announce("Another tab has changed this work, so yours is now a copy. Both are under Open."),
);
byId("help").onclick = () => {
  const help = byId("help-text").content.cloneNode(true);
  help.querySelector("#offline").replaceWith(...offlineState());
  openDialog("How it works", help);
};
byId("unstarted").remove();
showPane("board");
openAtStart();
