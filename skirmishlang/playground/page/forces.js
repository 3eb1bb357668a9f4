// Has a side fought by a force file.

import { openDialog, tile, tiles, waitFor } from "./dialog.js";
import { askOfTheWork, bringIn } from "./edits.js";
import { faint } from "./forms.js";

export const offerSides = (name) =>
  waitFor(name, async (signal) => {
    const sides = await askOfTheWork("sides_to_take", {}, signal);
    const choice = (side) =>
      tile(side, "The force takes the place of this side’s own figures.", (signal) =>
        bringIn("give_force", { name, side }, signal),
      );
    openDialog(
      `Which side is ${name}?`,
      tiles("", sides.map(choice)),
      sides.length === 0 &&
        faint("A force takes a side in a scenario, and this is none. A campaign lists its forces after “players:”."),
    );
  });
