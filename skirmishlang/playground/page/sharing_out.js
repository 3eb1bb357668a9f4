// Several Pythons play an experiment's battles in batches, and another counts them, so that
// stopping keeps what there is.

import { desk, pending } from "./python.js";

const SECONDS_A_BATCH = 0.25;
const SECONDS_WORTH_SHARING = 8; // Another Python takes a while to start.
// Each Python takes a good deal of memory, of which a phone has little.
const MOST_PYTHONS = matchMedia("(pointer: coarse)").matches ? 2 : 8;

// `begun` is the `scorer`'s answer to `simulation.begin`, and `first` is a Python of the job's.
// Settles when the experiment is finished or stopped, or a Python fails.
export function playOut(job, first, scorer, begun, onCount) {
  const { promise, resolve, reject } = pending();
  const room = MOST_PYTHONS - (scorer === desk ? 0 : 1);
  let unhired = Math.min(navigator.hardwareConcurrency, room) - 1;
  let [standing, isOver, nextRound] = [begun, false, pending()];
  const undealt = [];

  function deal(most) {
    const { batch, first, battles, stays_whole, start = 0 } = undealt[0];
    const stop = stays_whole ? battles : Math.min(battles, start + most);
    if (stop === battles) undealt.shift();
    else undealt[0].start = stop;
    return { batch, start, stop, first: first + start };
  }

  async function playOn(python) {
    await python.ask("warm_up");
    for (let size = 1; !isOver; ) {
      if (undealt.length === 0) {
        await nextRound.promise;
        continue;
      }
      const { first, ...part } = deal(size);
      const { briefing } = begun;
      const { findings, seconds } = await python.ask("play_batch", { briefing, ...part });
      if (isOver) return;
      scorer.ask("simulation.count", { first, findings }).then(count, reject);
      const pace = Math.max(seconds, 0.001) / (part.stop - part.start);
      size = Math.max(1, Math.min(2 * size, Math.floor(SECONDS_A_BATCH / pace)));
      // The very first battle is slow, and says little of the rest.
      if (first > 0 && (standing.expected - first) * pace > SECONDS_WORTH_SHARING)
        for (; unhired > 0; unhired -= 1) playOn(job.hire()).catch(reject);
    }
  }

  function count(counted) {
    if (isOver) return;
    onCount((standing = counted));
    if (standing.is_finished) resolve();
    undealt.push(...standing.batches);
    nextRound.resolve();
    nextRound = pending();
  }

  job.stopped.then(resolve);
  count(begun);
  playOn(first).catch(reject);
  return promise.finally(() => (isOver = true));
}
