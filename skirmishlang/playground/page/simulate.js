// Many battles. Several Pythons play them in batches, and the desk counts them, so that stopping
// keeps what there is.

import { button, byId, element, frame } from "./dom.js";
import { JobPane } from "./jobs.js";
import { desk, pending, Stopped } from "./python.js";
import { watch } from "./watch.js";
import { work } from "./work.js";

const SECONDS_A_BATCH = 0.25;
const SECONDS_WORTH_SHARING = 8; // Another Python takes a while to start.
// Each Python takes a good deal of memory, of which a phone has little.
const MOST_PYTHONS = matchMedia("(pointer: coarse)").matches ? 2 : 8;

// Settles when the simulation is finished or stopped, or a Python fails.
function playOut(job, terms, battles, onCount) {
  const { promise, resolve, reject } = pending();
  let unhired = Math.min(navigator.hardwareConcurrency, MOST_PYTHONS) - 1;
  let [dealt, isOver] = [0, false];

  async function playOn(python) {
    await python.ask("warm_up");
    let size = 1;
    while (dealt < battles && !isOver) {
      const [start, stop] = [dealt, (dealt = Math.min(battles, dealt + size))];
      const { findings, seconds } = await python.ask("play_batch", { ...terms, start, stop });
      if (isOver) return;
      desk.ask("simulation.count", { start, findings }).then(count, reject);
      const pace = Math.max(seconds, 0.001) / (stop - start);
      size = Math.max(1, Math.min(2 * size, Math.floor(SECONDS_A_BATCH / pace)));
      // The very first battle is slow, and says little of the rest.
      if (start > 0 && (battles - dealt) * pace > SECONDS_WORTH_SHARING)
        for (; unhired > 0; unhired -= 1) playOn(job.hire()).catch(reject);
    }
  }

  function count(standing) {
    if (!isOver) onCount(standing);
    if (standing.is_finished) resolve();
  }

  job.stopped.then(resolve);
  playOn(job.hire()).catch(reject);
  return promise.finally(() => (isOver = true));
}

new JobPane("simulate", async (pane, job) => {
  const { fields } = pane;
  const battles = fields.battles.valueAsNumber;
  const terms = { work: work.content, compare: fields.compare.checked && work.with.length > 0 };
  terms.seed = await desk.ask("simulation.begin", { ...terms, battles, seed: fields.seed.value });
  if (job.signal.aborted) throw new Stopped();
  const failures = await playOut(job, terms, battles, ({ played, so_far }) =>
    pane.tell(`${played} of ${battles}: ${so_far}`, played / battles),
  ).then(
    () => [],
    (failure) => failure.mistakes ?? Promise.reject(failure),
  );
  const { played, page, to_watch, mistakes } = await desk.ask("simulation.results");
  job.mistakes = [...failures, ...mistakes];
  const stopped = played < battles && element("b", {}, `Stopped after ${played} of ${battles}.`);
  const keep = button("Keep these dice", () => (fields.seed.value = terms.seed), "link");
  const examples = to_watch.map(({ words, seed }) =>
    button(`▶ ${words}`, () => watch(seed), "link"),
  );
  return [
    element("p", { className: "caption" }, stopped, examples, page && keep),
    page && frame("Results", page),
  ];
});

work.on("opened changed", () => (byId("compare").hidden = work.with.length === 0));
