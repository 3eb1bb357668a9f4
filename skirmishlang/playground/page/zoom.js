// Zooms and pans a map, by its buttons, the wheel, a drag or a pinch.

const LEAST_DRAG = 7; // A shorter drag, in pixels, is a click.
const MOST_ZOOM = 14;
const SPARE = 36; // It pans this many pixels past an edge, so that no button need hide a corner.

export class Zoom {
  #holder;
  #onChange;
  #whole = null; // the box of the whole map, in its own units
  #centre = null;
  #zoom = 1;
  #fingers = new Map();
  #travel = 0;

  constructor(holder, onChange) {
    [this.#holder, this.#onChange] = [holder, onChange];
    new ResizeObserver(() => this.#apply()).observe(holder);
    holder.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    holder.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) (this.#fingers.clear(), (this.#travel = 0));
      this.#fingers.set(event.pointerId, event);
    });
    addEventListener("pointermove", (event) => this.#drag(event));
    for (const ending of ["pointerup", "pointercancel"])
      addEventListener(ending, ({ pointerId }) => this.#fingers.delete(pointerId));
  }

  // Whether the click that has just ended was a drag or a pinch.
  get wasDragged() {
    return this.#travel >= LEAST_DRAG;
  }

  // The pixels to each unit of the map, when all of it shows.
  get fit() {
    const { clientWidth, clientHeight } = this.#holder;
    return Math.min(clientWidth / this.#whole.width, clientHeight / this.#whole.height);
  }

  get scale() {
    return this.fit * this.#zoom;
  }

  // A map has been put in the holder. It is looked at as the last one was.
  adopt() {
    const { x, y, width, height } = this.#holder.firstChild.viewBox.baseVal;
    this.#whole = { x, y, width, height };
    this.#apply();
  }

  showAll() {
    [this.#zoom, this.#centre] = [1, null];
    this.#apply();
  }

  // Shows these points with a margin of some pixels, at no more than a scale.
  showAround(points, margin, mostScale) {
    const [xs, ys] = [0, 1].map((axis) => points.map((each) => each[axis]));
    const span = (values) => Math.max(...values) - Math.min(...values);
    const middle = (values) => Math.min(...values) + span(values) / 2;
    const { clientWidth, clientHeight } = this.#holder;
    const scales = [(clientWidth - 2 * margin) / span(xs), (clientHeight - 2 * margin) / span(ys)];
    this.#zoom = Math.min(mostScale, ...scales) / this.fit;
    this.#centre = { x: middle(xs), y: middle(ys) };
    this.#apply();
  }

  // Pans, if need be, so that a point of the map is in sight.
  reveal({ x, y }) {
    const box = this.#holder.firstChild.viewBox.baseVal;
    if (x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height) return;
    this.#centre = { x, y };
    this.#apply();
  }

  // What is under the point of the screen stays there. By default that is the middle.
  by(factor, at = null) {
    const { left, top, width, height } = this.#holder.getBoundingClientRect();
    const before = this.scale;
    this.#zoom = clamped(this.#zoom * factor, 1, MOST_ZOOM);
    const shift = 1 / before - 1 / this.scale;
    if (at) {
      this.#centre.x += (at.clientX - left - width / 2) * shift;
      this.#centre.y += (at.clientY - top - height / 2) * shift;
    }
    this.#apply();
  }

  #wheel(event) {
    event.preventDefault();
    this.by(2 ** (-clamped(event.deltaY, -120, 120) / 300), event);
  }

  #drag(event) {
    const last = this.#fingers.get(event.pointerId);
    if (!last) return;
    const other = [...this.#fingers.values()].find((each) => each !== last);
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    if (!other && !this.wasDragged && Math.hypot(dx, dy) < LEAST_DRAG) return;
    this.#travel = LEAST_DRAG;
    this.#fingers.set(event.pointerId, event);
    if (other) return this.by(apart(event, other) / apart(last, other), other);
    this.#centre.x -= dx / this.scale;
    this.#centre.y -= dy / this.scale;
    this.#apply();
  }

  #apply() {
    const map = this.#holder.firstChild;
    if (!map || !this.#whole || !this.fit) return;
    this.#zoom = clamped(this.#zoom, 1, MOST_ZOOM);
    const { scale } = this;
    const [width, height] = [this.#holder.clientWidth / scale, this.#holder.clientHeight / scale];
    const spare = SPARE / scale;
    const within = (at, start, whole, shown) =>
      shown >= whole - 1 || at === undefined
        ? start + whole / 2
        : clamped(at, start + shown / 2 - spare, start + whole - shown / 2 + spare);
    const x = within(this.#centre?.x, this.#whole.x, this.#whole.width, width);
    const y = within(this.#centre?.y, this.#whole.y, this.#whole.height, height);
    this.#centre = { x, y };
    map.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
    map.style.setProperty("--pixel", 1 / scale);
    this.#onChange();
  }
}

const clamped = (value, least, most) => Math.min(most, Math.max(least, value));
const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
