// The page's end of a worker that runs Python.

const PATIENCE_MILLISECONDS = 1500;
const IDLE_MILLISECONDS = 60_000; // After this only one is kept, since each takes much memory.

// Python has turned a request down. `mistakes` says why, in sentences.
export class Refusal extends Error {
  constructor(mistakes) {
    super(mistakes[0].message);
    this.mistakes = mistakes;
  }

  static saying(message, help = "") {
    return new Refusal([{ severity: "error", message, help }]);
  }
}

export class Stopped extends Error {}

// A promise with its `resolve` and `reject`. Older phones have no Promise.withResolvers.
export function pending() {
  const made = {};
  made.promise = new Promise((resolve, reject) => Object.assign(made, { resolve, reject }));
  return made;
}

// A worker that starts from a blob is bound by the page's Content-Security-Policy. Its import is
// dynamic because Firefox takes a static one from the network, even when the site is kept here.
const script = `
  const loaded = import(${JSON.stringify(new URL("worker.js", import.meta.url).href)});
  onmessage = ({ data }) => loaded.then(
    ({ answer }) => answer(data),
    () => postMessage({ died: "a part of the site could not be fetched" }),
  );`;
const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));

class Python {
  #worker = null;
  #waiting = []; // Answers come in the order of asking.

  ask(request, given = {}, onNews = () => {}) {
    this.#worker ??= this.#start();
    this.#worker.postMessage({ request, json: JSON.stringify(given) });
    const answer = pending();
    this.#waiting.push({ ...answer, onNews });
    return answer.promise;
  }

  get isRunning() {
    return this.#worker !== null;
  }

  // Settles when all that has been asked is answered. Null if it already is.
  get atWork() {
    return this.#waiting.at(-1)?.promise.catch(() => {}) ?? null;
  }

  // Python cannot be interrupted, so it is thrown away. The next request starts another.
  stop(reason = new Stopped()) {
    this.#worker?.terminate();
    this.#worker = null;
    for (const each of this.#waiting.splice(0)) each.reject(reason);
  }

  #start() {
    const worker = new Worker(address, { type: "module" });
    worker.onerror = (event) => this.#died(event.message ?? "it could not be started");
    worker.onmessage = ({ data: { news, reply, died } }) => {
      if (worker !== this.#worker) return;
      if (died) return this.#died(died);
      if (news) return this.#waiting[0].onNews(JSON.parse(news));
      const { answer, mistakes } = JSON.parse(reply);
      const { resolve, reject } = this.#waiting.shift();
      return mistakes ? reject(new Refusal(mistakes)) : resolve(answer);
    };
    return worker;
  }

  #died(reason) {
    const help = "Your text is safe. Try again, or reload the page.";
    this.stop(Refusal.saying(`The rules engine has stopped: ${reason.slice(0, 200)}.`, help));
  }
}

// Typing and playing have this one. Long jobs borrow others, so that nobody waits for them.
export const desk = new Python();

const idle = [];
let [isWarm, layingOff] = [false, null];

export const borrow = () => idle.pop() ?? new Python();

// One that is still at work is given a moment to finish, since another is slow to start.
export async function giveBack(python) {
  if (python.atWork) {
    const timer = setTimeout(() => python.stop(), PATIENCE_MILLISECONDS);
    await python.atWork;
    clearTimeout(timer);
  }
  if (!python.isRunning) return;
  idle.push(python);
  clearTimeout(layingOff);
  layingOff = setTimeout(() => idle.splice(1).forEach((each) => each.stop()), IDLE_MILLISECONDS);
}

export function warmUp() {
  if (isWarm) return;
  isWarm = true;
  const python = borrow();
  python.ask("warm_up").catch(() => {}); // A job will tell of any failure.
  idle.push(python);
}
