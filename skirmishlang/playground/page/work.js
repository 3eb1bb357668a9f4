// The work that is open. Every change is kept at once, and opening other work never replaces it.

import { freshId, keptWork, noteOpened } from "./storage.js";

const contentOf = (each) => ({
  files: each.files,
  main: each.main,
  with: each.with,
  set: each.set,
});
const isSame = (a, b) => JSON.stringify(contentOf(a)) === JSON.stringify(contentOf(b));

// Its events are `opened`, `changed`, `shown`, `copied` when another tab has changed the same work,
// and `safety` when `isUnsafe` changes.
class Work extends EventTarget {
  id = null;
  title = "";
  files = {};
  main = "";
  with = [];
  set = [];
  shown = "";
  revision = 0; // An answer about an earlier revision is out of date.
  opening = 0; // It counts the pieces of work that have been opened.
  #kept = null; // This is the stored entry, as this tab last read or wrote it.
  #isUnsafe = false;

  get content() {
    return contentOf(this);
  }

  has(name) {
    return Object.hasOwn(this.files, name);
  }

  on(names, listener) {
    for (const name of names.split(" ")) this.addEventListener(name, listener);
  }

  // With `isKept` false, as for an example, nothing is stored until it is changed.
  open(content, { title, shown, isKept = true } = {}) {
    const kept = content.id
      ? content
      : keptWork.all().kept.find((each) => isSame(each, content));
    const wanted = shown ?? content.shown;
    this.#kept = kept ?? null;
    Object.assign(this, contentOf(content), {
      id: kept?.id ?? freshId(),
      title: title ?? kept?.title ?? content.main,
      shown: Object.hasOwn(content.files, wanted) ? wanted : content.main,
    });
    this.revision += 1;
    this.opening += 1;
    this.#setUnsafe(false);
    if (isKept && !kept) this.#keep();
    noteOpened(kept || isKept ? this.id : `example:${content.shown}`);
    this.#announce("opened");
  }

  change(changes) {
    Object.assign(this, changes);
    this.revision += 1;
    this.#keep();
    this.#announce("changed");
  }

  write(name, text) {
    if (this.files[name] !== text) this.change({ files: { ...this.files, [name]: text } });
  }

  // Puts a copy of it among what was deleted, before a part of it is.
  keepCopy(title) {
    const id = freshId();
    keptWork.write(id, { ...this.content, title, shown: this.shown });
    keptWork.discard(id);
  }

  show(name) {
    this.shown = name;
    this.#touchUp();
    this.#announce("shown");
  }

  retitle(title) {
    if (title === this.title) return;
    this.title = title;
    this.#touchUp();
  }

  // What is only a convenience is not worth a copy, if another tab has the entry.
  #touchUp() {
    if (this.#kept && !this.#isOvertaken()) this.#keep(this.#kept.changed);
  }

  #isOvertaken() {
    const stored = keptWork.read(this.id);
    return stored ? !(this.#kept && isSame(stored, this.#kept)) : keptWork.has(this.id);
  }

  #keep(changed = Date.now()) {
    if (this.#isOvertaken()) {
      this.id = freshId();
      this.#announce("copied");
    }
    const entry = { ...this.content, title: this.title, shown: this.shown, changed };
    const isWritten = keptWork.write(this.id, entry);
    if (isWritten) {
      this.#kept = entry;
      noteOpened(this.id);
    }
    this.#setUnsafe(!isWritten);
  }

  #setUnsafe(isUnsafe) {
    if (isUnsafe === this.#isUnsafe) return;
    this.#isUnsafe = isUnsafe;
    this.#announce("safety");
  }

  // Whether there are changes that the browser would not keep.
  get isUnsafe() {
    return this.#isUnsafe;
  }

  #announce(name) {
    this.dispatchEvent(new Event(name));
  }
}

export const work = new Work();
