// The controls of the report. This follows table.js and camera.js in one module.

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const STEP_MILLISECONDS = 1300;
const PAUSE_ICON = "M4 3h4v14H4zM12 3h4v14h-4z";
const playIcon = byId("play").querySelector("path");
const PLAY_ICON = playIcon.getAttribute("d");

const film = JSON.parse(byId("film").textContent);
const map = document.querySelector("#table .map");
const table = new Table(map, film);
const camera = new Camera(map);
const last = film.steps.length - 1;
const turnEnds = film.steps.flatMap((each, n) => (film.steps[n + 1]?.turn === each.turn ? [] : [n]));
let step = 0;
let timer = null;
let showsCode = false; // once the reader unfolds a rule's lines, those of later steps come unfolded

const pace = () => STEP_MILLISECONDS / Number(byId("speed").value);

// A step holds a side's numbers only when they change.
function latest(numbers) {
  return film.steps.slice(0, step + 1).reduce((found, each) => Object.assign(found, each[numbers]), {});
}

function show(wanted) {
  const before = step;
  step = Math.max(0, Math.min(last, wanted));
  table.show(step);
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (step === before + 1 && !isCalm) table.march(step, pace() * 0.55);
  camera.follow(film.steps[step].focus);
  const [strengths, scores] = ["strengths", "scores"].map(latest);
  for (const each of all(".strengths [data-side]")) each.textContent = strengths[each.dataset.side] ?? 0;
  for (const each of all(".rosters [data-side]")) each.textContent = scores[each.dataset.side] ?? "";
  const counts = table.headCounts();
  for (const entry of all(".rosters [data-unit]")) {
    const [left, full] = counts[entry.dataset.unit] ?? [0, 0];
    entry.classList.toggle("gone", left === 0);
    entry.querySelector(".left").textContent = full > 1 ? `${left}/${full}` : "";
  }
  byId(`step-${before}`).classList.remove("current");
  byId(`step-${before}`).parentElement.open = false;
  tell(byId(`step-${step}`));
}

function tell(told) {
  const { turn, phase } = told.dataset;
  told.classList.add("current");
  told.parentElement.open = true;
  told.closest(".turns").scrollTop = told.offsetTop - 80;
  byId("turn").textContent = turn;
  byId("phase").textContent = phase;
  byId("scrub").value = step;
  byId("scrub").setAttribute("aria-valuetext", `${turn}, step ${step} of ${last}`);
  byId("save-turn").textContent = `Save ${turn.toLowerCase()} as SVG`;
  byId("deeds").replaceChildren(...told.cloneNode(true).children);
  byId("deeds").classList.toggle("many", told.children.length > 2);
  byId("picked").hidden = true;
  const cited = new Map();
  for (const link of all(".cites", told)) {
    const id = link.getAttribute("href").slice(1);
    cited.set(id, [...(cited.get(id) ?? []), ...link.dataset.lines.split(" ")]);
  }
  byId("applied").replaceChildren(...[...cited].map(([id, lines]) => quoted(id, lines)));
  byId("now").scrollTop = 0;
}

function quoted(id, lines) {
  const quote = byId(id).cloneNode(true);
  quote.removeAttribute("id");
  quote.querySelector("details").open = showsCode;
  quote.querySelector("summary").addEventListener("click", (event) => (showsCode = !event.target.parentElement.open));
  for (const line of all("[data-line]", quote)) line.classList.toggle("cited", lines.includes(line.dataset.line));
  return quote;
}

function setPlaying(isPlaying) {
  clearTimeout(timer);
  timer = isPlaying ? setTimeout(playOn, pace()) : null;
  playIcon.setAttribute("d", isPlaying ? PAUSE_ICON : PLAY_ICON);
  byId("play").setAttribute("aria-label", isPlaying ? "Pause" : "Play");
  byId("deeds").setAttribute("aria-live", isPlaying ? "off" : "polite");
}

function playOn() {
  show(step === last ? 0 : step + 1);
  setPlaying(step < last);
}

function go(wanted) {
  setPlaying(false);
  show(wanted);
}

function save(name, type, text) {
  const link = document.createElement("a");
  const title = film.title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 60) ?? "battle";
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = `${title}-${name}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// The board as the turn ends, with all of its moves and shots.
function saveTurn() {
  const copy = map.cloneNode(true);
  copy.setAttribute("viewBox", camera.whole.join(" "));
  new Table(copy, film).showWholeTurn(turnEnds.find((end) => end >= step));
  const plate = byId("plate").content.firstElementChild.cloneNode(true);
  plate.querySelector(".frame").append(copy);
  plate.querySelector(".caption").textContent = byId("turn").textContent;
  save(`turn-${film.steps[step].turn}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(plate));
}

const commands = {
  play: () => (timer === null ? playOn() : setPlaying(false)),
  on: () => go(step + 1),
  back: () => go(step - 1),
  "on-turn": () => go(turnEnds.find((end) => end > step) ?? last),
  "back-turn": () => go(turnEnds.findLast((end) => end < step) ?? 0),
  zoom: () => camera.nextZoom(film.steps[step].focus),
  "save-turn": saveTurn,
  "save-account": () => save("account.md", "text/markdown", film.markdown),
};
for (const [id, command] of Object.entries(commands)) byId(id).addEventListener("click", command);
byId("scrub").addEventListener("input", (event) => go(Number(event.target.value)));

document.addEventListener("keydown", (event) => {
  const hasOwnUse = event.target.closest(event.key === " " ? "select, summary, button:not(.transport *)" : "select");
  if (hasOwnUse || event.ctrlKey || event.metaKey || event.altKey) return;
  const command = {
    " ": commands.play,
    ArrowRight: commands[event.shiftKey ? "on-turn" : "on"],
    ArrowLeft: commands[event.shiftKey ? "back-turn" : "back"],
    Home: () => go(0),
    End: () => go(last),
    z: commands.zoom,
    Z: commands.zoom,
  }[event.key];
  if (!command) return;
  event.preventDefault();
  command();
});

document.addEventListener("click", (event) => {
  const link = event.target.closest(".cites, [data-go]");
  if (!link) return;
  event.preventDefault(); // in a frame without an address of its own, a link would leave the report
  if (link.dataset.go) go(Number(link.dataset.go));
  const wanted = byId(link.dataset.go ? "table" : link.getAttribute("href").slice(1));
  wanted.querySelector("details")?.setAttribute("open", "");
  wanted.scrollIntoView({ block: "nearest" });
});

// A phone has no pointer to rest on a model, so a tap says what it is.
map.addEventListener("click", (event) => {
  const title = event.target.closest("[data-model], [data-terrain]")?.querySelector("title");
  byId("picked").textContent = title?.textContent ?? "";
  byId("picked").hidden = !title;
});

for (const each of all(".needs-script")) each.hidden = false;
show(turnEnds[0]);
