// Shows a map that Python drew, and tells what a pointer is on.

import { all, picture } from "./dom.js";

const FINGER_PIXELS = 16;

// Two maps have patterns of the same names, and those of a hidden one would draw nothing.
export function showMap(holder, markup) {
  holder.replaceChildren(...picture(markup));
  for (const each of all("[id]", holder)) each.id = `${holder.id}-${each.id}`;
  for (const { attributes } of all("*", holder)) {
    for (const each of attributes)
      if (each.value.startsWith("url(#")) each.value = each.value.replace("#", `#${holder.id}-`);
  }
}

export function pictureAt(map, { clientX, clientY }) {
  return new DOMPoint(clientX, clientY).matrixTransform(map.getScreenCTM().inverse());
}

export function inchesAt(map, event) {
  const { x, y } = pictureAt(map, event);
  const { scale, depth } = map.dataset;
  return [x / scale, depth - y / scale];
}

// A finger is wider than a small base, so the nearest of the `likely` models will do for one.
export function modelAt(map, event, likely = "[data-model]") {
  const exact = event.target.closest("[data-model]");
  if (event.pointerType !== "touch" || exact) return exact;
  const gapTo = (model) => {
    const { x, y, width, height } = model.getBoundingClientRect();
    return width
      ? Math.hypot(x + width / 2 - event.clientX, y + height / 2 - event.clientY)
      : Infinity;
  };
  const near = all(likely, map).filter((model) => gapTo(model) < FINGER_PIXELS);
  return near.sort((a, b) => gapTo(a) - gapTo(b))[0] ?? null;
}

export const modelsIn = (map, indices) =>
  indices.map((index) => map.querySelector(`[data-model="${index}"]`));
export const indexOf = (piece, sort) => (piece ? Number(piece.dataset[sort]) : null);
