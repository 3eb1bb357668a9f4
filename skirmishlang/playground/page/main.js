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
import { notify, places } from "./notices.js";
import { openAtStart } from "./opening.js";
import { showPane } from "./tabs.js";
import { work } from "./work.js";

places.onGoTo = (mistake) => {
  closeDialog();
  showPane("text");
  select(mistake);
};
work.on("trouble", ({ detail }) => notify(detail, { isTrouble: true }));
byId("help").onclick = () => openDialog("How it works", byId("help-text").content.cloneNode(true));
byId("unstarted").remove();
showPane("board");
openAtStart();
