// Makes elements. Text that is given here stays text.

export const byId = (id) => document.getElementById(id);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export const button = (words, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, words);

// The only way in for markup: a picture that Python drew, with all text in it escaped.
export function picture(markup) {
  const holder = document.createElementNS("http://www.w3.org/2000/svg", "g");
  holder.innerHTML = markup;
  return [...holder.children];
}

// A whole page that Python wrote, whose own policy lets no script run but ours.
// It is also kept away from this page's storage, unless this page has to reach in to print it.
// `style` is added to it, and to its policy.
export function frame(title, page, { isToPrint = false, style = "" } = {}) {
  const made = element("iframe", { title });
  if (!isToPrint) made.sandbox = "allow-scripts allow-downloads";
  const nonce = crypto.getRandomValues(new Uint32Array(4)).join("");
  made.srcdoc = style
    ? page
        .replace("style-src ", `$&'nonce-${nonce}' `)
        .replace("</style>", () => `</style><style nonce="${nonce}">${style}</style>`)
    : page;
  return made;
}

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name.split("/").at(-1) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Runs a task again when it is asked to, but never twice at once, and only for the last asking.
export function latest(task) {
  let isRunning = false;
  let next = null;
  return async (...given) => {
    next = given;
    if (isRunning) return;
    isRunning = true;
    try {
      while (next) {
        const now = next;
        next = null;
        await task(...now);
      }
    } finally {
      isRunning = false;
    }
  };
}
