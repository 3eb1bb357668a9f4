// Small forms, for the dialog and the panes.

import { closing, openDialog } from "./dialog.js";
import { element } from "./dom.js";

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

// Asks for files, and gives the task the name and text of each.
export function pickFiles(task, multiple = false) {
  const picker = element("input", { type: "file", multiple });
  picker.onchange = async () => {
    const read = async (file) => ({ name: file.name, text: await textOf(file) });
    if (picker.files.length) task(await Promise.all([...picker.files].map(read)));
  };
  picker.click();
}

// Notepad's "Unicode" is UTF-16, which begins with a mark.
async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2)];
  return new TextDecoder(encoding).decode(bytes);
}
