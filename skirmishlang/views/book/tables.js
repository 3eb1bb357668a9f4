// A table that is too wide for one printed column gets both.

// Outside <main> the rules have their printed look, and the probe is as wide as the printed page.
const probe = document.body.appendChild(document.createElement("div"));
probe.className = "probe book";
const rules = document.getElementById("rules");
const copy = probe.appendChild(rules.cloneNode(true));
const frames = rules.querySelectorAll(".scrolls");
copy.querySelectorAll(".scrolls").forEach((frame, n) => {
  if (frame.firstElementChild.offsetWidth > frame.offsetWidth + 1) {
    frames[n].closest(".whole, .listing, .rule").classList.add("wide");
  }
});
probe.remove();
