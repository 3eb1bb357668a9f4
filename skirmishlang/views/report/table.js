// Puts the map into any step of the battle. All the drawing was done in Python; this only arranges it.

class Table {
  constructor(map, film) {
    this.map = map;
    this.film = film;
    this.models = [];
    for (const each of map.querySelectorAll("[data-model]")) this.models[each.dataset.model] = each;
    this.spots = [];
    this.frame = 0;
  }

  show(step) {
    cancelAnimationFrame(this.frame);
    const { steps, looks } = this.film;
    const spots = [];
    for (const each of steps.slice(0, step + 1)) {
      for (const spot of each.spots) spots[spot[0]] = spot;
    }
    const actors = new Set(steps[step].actors);
    spots.forEach(([model, x, y, look]) => {
      const counter = this.models[model];
      if (this.spots[model]?.[3] !== look) counter.innerHTML = looks[look] ?? "";
      counter.classList.toggle("acting", actors.has(model));
      this.place(model, x, y);
    });
    this.spots = spots;
    this.map.classList.toggle("fighting", steps[step].turn > 0);
    const { under, flashes, over } = steps[step];
    const earlier = this.turnUpTo(step - 1, steps[step].turn).map((each) => each.under + each.over);
    this.draw(`<g class="earlier">${earlier.join("")}</g>${under}${flashes}`, over);
  }

  // Shows the last step of a turn, with all of that turn's moves and shots.
  showWholeTurn(end) {
    this.show(end);
    const steps = this.turnUpTo(end, this.film.steps[end].turn);
    this.draw(...["under", "over"].map((layer) => steps.map((each) => each[layer]).join("")));
  }

  turnUpTo(step, turn) {
    return this.film.steps.slice(0, step + 1).filter((each) => each.turn === turn);
  }

  draw(under, over) {
    this.map.querySelector(".under").innerHTML = under;
    this.map.querySelector(".over").innerHTML = over;
  }

  place(model, x, y) {
    this.models[model].setAttribute("transform", `translate(${x} ${y})`);
  }

  // Walks the models of a step that is already shown along their paths.
  march(step, milliseconds) {
    const movers = this.film.steps[step].spots.filter((spot) => spot[4].length > 1);
    const start = performance.now();
    const advance = () => {
      const done = Math.min(1, (performance.now() - start) / milliseconds);
      for (const [model, x, y, , path] of movers) {
        this.place(model, ...(done < 1 ? along(path, done * done * (3 - 2 * done)) : [x, y]));
      }
      if (done < 1) this.frame = requestAnimationFrame(advance);
    };
    if (movers.length) advance();
  }

  // For each unit, how many of its models are on the board, and how many it has.
  headCounts() {
    const counts = {};
    this.spots.forEach(([model, , , look]) => {
      const count = (counts[this.models[model].dataset.unit] ??= [0, 0]);
      count[0] += look === null ? 0 : 1;
      count[1] += 1;
    });
    return counts;
  }
}

function along(path, share) {
  const legs = path.slice(1).map(([x, y], n) => Math.hypot(x - path[n][0], y - path[n][1]));
  let left = share * legs.reduce((sum, leg) => sum + leg);
  for (const [n, leg] of legs.entries()) {
    if (left < leg) return path[n].map((from, axis) => from + ((path[n + 1][axis] - from) * left) / leg);
    left -= leg;
  }
  return path.at(-1);
}
