// What the panes with long jobs share: a form, a progress bar with a stop button, and a result.

import { button, byId, element } from "./dom.js";
import { listMistakes, telling } from "./notices.js";
import { backRoom } from "./python.js";
import { work } from "./work.js";

let running = null; // one at a time: starting another stops it

export class JobPane {
  // `task` is given this pane, and gives the elements of the result.
  constructor(id, task) {
    const pane = byId(id);
    this.form = pane.querySelector("form");
    this.fields = this.form.elements;
    this.result = pane.querySelector(".result");
    this.mistakes = element("div", { className: "mistakes" });
    this.bar = element("progress");
    this.words = element("span", { role: "status" });
    this.stopButton = button("Stop", () => this.onStop());
    this.progress = element("div", { className: "progress", hidden: true }, this.bar, this.words, this.stopButton);
    this.outdated = element("p", { className: "outdated", hidden: true }, "The text has changed since this was made.");
    this.form.after(this.progress, this.mistakes, this.outdated);
    this.madeAt = null;
    this.start = telling(() => this.#carryOut(task), this.mistakes);
    this.form.onsubmit = (event) => (event.preventDefault(), this.start());
    const introduction = [...this.result.children];
    work.on("changed", () => (this.outdated.hidden = this.madeAt === null));
    work.on("opened", () => {
      if (running?.pane === this) backRoom.stop();
      this.result.replaceChildren(...introduction);
      this.mistakes.replaceChildren();
      [this.madeAt, this.outdated.hidden] = [null, true];
    });
  }

  // With no `share`, the bar only shows that work is going on.
  tell(words, share) {
    this.words.textContent = words;
    if (share === undefined) this.bar.removeAttribute("value");
    else this.bar.value = share;
  }

  warn(mistakes) {
    listMistakes(this.mistakes, mistakes);
  }

  async #carryOut(task) {
    if (running) backRoom.stop();
    const job = (running = this.job = { pane: this });
    const { revision } = work;
    this.onStop = () => backRoom.stop();
    this.tell("Working…");
    this.progress.hidden = false;
    try {
      this.result.replaceChildren(...(await task(this)).filter(Boolean));
      [this.madeAt, this.outdated.hidden] = [revision, revision === work.revision];
    } finally {
      if (this.job === job) this.progress.hidden = true;
      if (running === job) running = null;
    }
  }
}
