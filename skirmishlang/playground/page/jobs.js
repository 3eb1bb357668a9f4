// What the panes with long jobs share: a form, a progress bar with a stop button, and a result.

import { onBoard } from "./checking.js";
import { all, button, byId, element } from "./dom.js";
import { listMistakes } from "./notices.js";
import { borrow, giveBack, Refusal, Stopped, warmUp } from "./python.js";
import { onPane } from "./tabs.js";
import { work } from "./work.js";

const STOPPED = { severity: "warning", message: "Stopped.", help: "" };

// A Python for jobs is started ahead of need: at once if there are cores to spare.
onBoard(() => navigator.hardwareConcurrency > 2 && warmUp());

// One run of a pane's task. Its Pythons are its own, so that stopping it stops no other.
class Job {
  #pythons = [];
  #stopping = new AbortController();
  mistakes = []; // These are shown with the result.
  signal = this.#stopping.signal;
  stopped = new Promise((resolve) => this.signal.addEventListener("abort", () => resolve()));

  hire() {
    this.#pythons.push(borrow());
    return this.#pythons.at(-1);
  }

  // Throws Stopped as soon as the job is stopped.
  async ask(...asked) {
    const asking = (this.#pythons[0] ?? this.hire()).ask(...asked);
    const answer = await Promise.race([asking, this.stopped]);
    if (this.signal.aborted) throw new Stopped();
    return answer;
  }

  stop() {
    this.#stopping.abort();
    this.#pythons.splice(0).forEach(giveBack);
  }
}

export class JobPane {
  #job = null;
  onEnd = () => {};
  revision = null; // The last job was for this revision of the work.

  // `task` is given this pane and the job, and gives the elements of the result.
  constructor(id, task) {
    const pane = byId(id);
    this.form = pane.querySelector("form");
    this.fields = this.form.elements;
    this.result = pane.querySelector(".result");
    this.mistakes = element("div", { className: "mistakes", role: "alert" });
    this.bar = element("progress", { ariaLabel: "Progress" });
    this.words = element("span", { role: "status" });
    this.progress = element(
      "div",
      { className: "progress", hidden: true },
      this.bar,
      this.words,
      button("Stop", () => this.#job?.stop()),
    );
    this.outdated = element(
      "p",
      { className: "outdated", hidden: true },
      "The text has changed since this was made.",
    );
    this.form.after(this.progress, this.mistakes, this.outdated);
    this.start = () => this.#carryOut(task);
    this.form.onsubmit = (event) => (event.preventDefault(), this.start());
    const introduction = [...this.result.children];
    onPane((name) => name === id && warmUp());
    work.on("changed", () => {
      this.warn([]); // They may have been mended.
      this.#markIfOutdated();
    });
    work.on("opened", () => {
      this.clear();
      this.result.replaceChildren(...introduction);
    });
  }

  get isBusy() {
    return this.#job !== null;
  }

  // With no `share`, the bar only shows that work is going on.
  tell(words, share) {
    this.words.textContent = words;
    if (share === undefined) this.bar.removeAttribute("value");
    else this.bar.value = share;
  }

  // Shows only those fieldsets that are for what the form's `sort` asks.
  showSort() {
    for (const each of all("[data-sort]", this.form))
      each.hidden = each.disabled = each.dataset.sort !== this.fields.sort.value;
  }

  warn(mistakes) {
    listMistakes(this.mistakes, mistakes);
  }

  // An earlier result would be taken for the answer to what is asked next.
  clear() {
    this.#job?.stop();
    [this.#job, this.revision] = [null, null];
    this.progress.hidden = this.outdated.hidden = true;
    this.result.replaceChildren();
    this.warn([]);
  }

  #markIfOutdated() {
    const hasResult = this.revision !== null && (this.result.firstChild || this.mistakes.firstChild);
    this.outdated.hidden = !hasResult || this.revision === work.revision;
  }

  async #carryOut(task) {
    this.clear();
    const job = (this.#job = new Job());
    this.revision = work.revision;
    this.tell("Working…");
    this.progress.hidden = false;
    try {
      const made = await task(this, job);
      if (this.#job !== job) return;
      this.result.replaceChildren(...made.filter(Boolean));
      this.warn(job.mistakes);
    } catch (failure) {
      if (!(failure instanceof Stopped || failure instanceof Refusal)) throw failure;
      if (this.#job === job) this.warn(failure.mistakes ?? [STOPPED]);
    } finally {
      job.stop();
      if (this.#job === job) {
        [this.#job, this.progress.hidden] = [null, true];
        this.#markIfOutdated();
        this.onEnd();
      }
    }
  }
}
