// The ways out for work: files, a bundle, and a link.

import { found } from "./checking.js";
import { openDialog, tile, tiles, waitFor } from "./dialog.js";
import { button, byId, download, element } from "./dom.js";
import { askOfTheWork } from "./edits.js";
import { shortName } from "./files.js";
import { notify } from "./notices.js";
import { work } from "./work.js";

const LONG_LINK = 2000; // Some chat programs take no more letters in a message.

async function saveBundle(signal) {
  const { content, left_out } = await askOfTheWork("save_bundle", {}, signal);
  download(
    `${shortName(work.main)}.skirmz`,
    Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0)),
  );
  if (left_out.length) {
    notify(`The bundle does not hold ${left_out.join(", ")}, which this battle does not use.`, {
      stays: true,
    });
  }
}

// What the battle would lack, if only this file of it were taken elsewhere.
function leftBehindBy(name) {
  const used = [work.main, ...work.with, ...found.used_files].filter((each) => work.has(each));
  const others = [...new Set(used), ...work.set].filter((each) => each !== name);
  return name === work.main && others.length
    ? `Not the whole battle: this leaves behind ${others.join(", ")}. The bundle has it all.`
    : "";
}

function offerToSave() {
  const words = "The battle with all the rules that it uses, in one file to keep or to send.";
  openDialog(
    "Save",
    tiles("", [tile(`${shortName(work.main)}.skirmz`, words, saveBundle, "The whole battle")]),
    tiles(
      "One file, as plain text",
      Object.keys(work.files).map((name) =>
        tile(name, leftBehindBy(name), () => download(name, work.files[name])),
      ),
    ),
  );
}

async function share(signal) {
  const link = new URL(`#${await askOfTheWork("share", {}, signal)}`, location).href;
  const field = element("input", {
    type: "text",
    id: "link",
    readOnly: true,
    value: link,
    ariaLabel: "The link",
  });
  const copy = button(
    "Copy the link",
    async () => {
      field.select();
      try {
        await navigator.clipboard.writeText(link);
        copy.textContent = "Copied";
      } catch {
        copy.textContent = "Copy it from the box"; // A site without https has no clipboard.
      }
    },
    "primary",
  );
  openDialog(
    "Share",
    element(
      "p",
      {},
      "The link itself holds your files, as they are now. Whoever opens it gets a copy of their own.",
    ),
    element("div", { className: "field" }, field),
    copy,
    link.length > LONG_LINK &&
      element(
        "p",
        { className: "faint" },
        "It is a long link. If a chat program cuts it, save a bundle and send that.",
      ),
  );
}

byId("save").onclick = offerToSave;
byId("share").onclick = () => waitFor("Share", share);
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  offerToSave();
});
