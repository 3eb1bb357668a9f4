// Picks for each sheet the largest type that prints on the fewest pages, so that no page holds
// only a few stray lines. Without this script a sheet prints in its usual size.

const POINTS = [10.5, 10, 9.5, 9, 8.5, 8];
const SMALLEST = POINTS.at(-1);

// Outside <main> a sheet has its printed look, and the probe is as big as the paper within its margins.
const probe = document.body.appendChild(document.createElement("div"));
probe.className = "probe";
document.querySelectorAll(".sheet:not(.to-cut)").forEach(fit);
probe.remove();

function fit(sheet) {
  const copy = sheet.cloneNode(true);
  probe.replaceChildren(copy);
  const [frames, copies] = [sheet, copy].map((each) => [...each.querySelectorAll(".scrolls")]);
  const sticksOut = (frame) => frame.firstElementChild.offsetWidth > frame.offsetWidth + 1;

  // A table that is too wide for one column, even in the smallest type, gets both.
  setType(copy, SMALLEST);
  copies.map(sticksOut).forEach((isWide, n) => {
    if (isWide) for (const each of [frames[n], copies[n]]) each.closest(".whole, .listing, .rule")?.classList.add("wide");
  });

  const filledIn = (size) => {
    setType(copy, size);
    return copy.offsetHeight / probe.offsetHeight;
  };
  const pagesIn = (size) => {
    const filled = filledIn(size);
    // A break between pages wastes some room, as a table is not split.
    return filled <= 0.985 ? 1 : Math.ceil(filled / 0.88);
  };
  // What may just fit on two sides, as it may in a wide typeface, is worth the smallest type.
  const fewest = Math.min(pagesIn(SMALLEST), filledIn(SMALLEST) <= 2 ? 2 : Infinity);
  const sizes = fewest > 2 ? POINTS.filter((size) => size <= 9) : POINTS;
  const suits = (size) => (pagesIn(size) <= fewest || fewest > 2) && !copies.some(sticksOut);
  setType(sheet, sizes.find(suits) ?? SMALLEST);
}

function setType(sheet, size) {
  sheet.style.setProperty("--type", `${size}pt`);
}
