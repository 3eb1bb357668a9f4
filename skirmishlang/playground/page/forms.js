// Small forms, for the dialog and the panes.

import { closing, openDialog, waitFor } from "./dialog.js";
import { byId, element } from "./dom.js";
import { desk, Refusal } from "./python.js";
import shipped from "./shipped.js";
import { base64Of } from "./uploads.js";

// `options` are pairs of a value and its words.
export const select = (name, options, properties = {}) =>
  element(
    "select",
    { name, ...properties },
    options.map(([value, words]) => element("option", { value }, words)),
  );

export const textBox = (name, properties = {}) =>
  element("input", {
    type: "text",
    name,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
    ...properties,
  });

export const labelled = (words, control) =>
  element("label", { className: "labelled" }, element("span", {}, words), control);

export const tickBox = (name, words) =>
  element("label", {}, element("input", { type: "checkbox", name }), ` ${words}`);

export const faint = (...words) => element("p", { className: "faint" }, ...words);

// The task is given the form's values and the dialog's signal, and is otherwise as for `closing`.
export function openForm(title, parts, verb, task) {
  const submit = element("button", { className: "primary" }, verb);
  const form = element("form", { className: "stack" }, parts, submit);
  form.onsubmit = (event) => {
    event.preventDefault();
    closing((signal) => task(Object.fromEntries(new FormData(form)), signal))();
  };
  openDialog(title, form);
  return form;
}

async function read(file) {
  const { name, size } = file;
  if (size > shipped.limits.log_bytes) throw Refusal.saying(`${name} is too long to open.`);
  const content = await base64Of(file);
  return { name, text: await desk.ask("match.files.text_of", { name, content }) };
}

// Asks for files, and waits in the dialog while the task is given the name and text of each.
export function pickFiles(task, multiple = false) {
  const picker = Object.assign(byId("play-picker"), { multiple, value: "" });
  picker.onchange = () => {
    const files = [...picker.files];
    if (!files.length) return;
    waitFor("Open", async (signal) => {
      const texts = await Promise.all(files.map(read));
      return signal.aborted || task(texts, signal);
    });
  };
  picker.click();
}
