// Zooms the map. Close up, it follows the action, and can be dragged.

const ZOOMS = [1, 2, 3.5];

class Camera {
  constructor(map) {
    this.map = map;
    this.whole = map.getAttribute("viewBox").split(" ").map(Number);
    this.zoom = 1;
    this.centre = [this.whole[2] / 2, this.whole[3] / 2];
    let grip = null;
    map.addEventListener("pointerdown", (event) => (grip = [event.clientX, event.clientY]));
    map.addEventListener("pointermove", (event) => {
      if (!grip || !event.buttons || this.zoom === 1) return;
      const now = [event.clientX, event.clientY];
      const pixels = map.getScreenCTM().a;
      this.look(this.centre.map((at, axis) => at - (now[axis] - grip[axis]) / pixels));
      grip = now;
    });
    map.addEventListener("pointerleave", () => (grip = null));
  }

  nextZoom(box) {
    this.zoom = ZOOMS[(ZOOMS.indexOf(this.zoom) + 1) % ZOOMS.length];
    this.map.classList.toggle("zoomed", this.zoom > 1);
    this.look(box ? middleOf(box) : this.centre);
  }

  // Moves only when it must, so that the picture does not jump at every step.
  follow(box) {
    if (!box || this.zoom === 1) return;
    const isInView = box.every((edge, n) => {
      const axis = n % 2;
      return Math.abs(edge - this.centre[axis]) < (0.42 * this.whole[axis + 2]) / this.zoom;
    });
    if (!isInView) this.look(middleOf(box));
  }

  look(centre) {
    const size = this.whole.slice(2).map((each) => each / this.zoom);
    const corner = centre.map((at, axis) => {
      const furthest = this.whole[axis] + this.whole[axis + 2] - size[axis];
      return Math.max(this.whole[axis], Math.min(furthest, at - size[axis] / 2));
    });
    this.centre = corner.map((at, axis) => at + size[axis] / 2);
    this.map.setAttribute("viewBox", [...corner, ...size].join(" "));
  }
}

function middleOf([left, top, right, bottom]) {
  return [(left + right) / 2, (top + bottom) / 2];
}
