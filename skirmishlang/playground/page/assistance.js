// CodeMirror's colours, completion and hover. What they say comes from Python.

import { autocompletion } from "@codemirror/autocomplete";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, hoverTooltip } from "@codemirror/view";
import { element } from "./dom.js";
import { desk } from "./python.js";
import { work } from "./work.js";

const recolour = StateEffect.define();

const colouring = StateField.define({
  create: () => Decoration.none,
  update: (colours, step) =>
    step.effects.find((each) => each.is(recolour))?.value ?? colours.map(step.changes),
  provide: (field) => EditorView.decorations.from(field),
});

export async function colourIn(view) {
  const { doc } = view.state;
  const stretches = await desk.ask("colours", { text: doc.toString() });
  if (view.state.doc !== doc) return;
  const classOf = (kind) => kind.replace(/\w+/g, "is-$&");
  const marks = stretches.map(([from, to, kind]) =>
    Decoration.mark({ class: classOf(kind) }).range(from, to),
  );
  view.dispatch({ effects: recolour.of(Decoration.set(marks)) });
}

// If Python has failed, the check of the text will say so.
const askAt = (request, offset) =>
  desk.ask(request, { work: work.content, name: work.shown, offset }).catch(() => null);

async function completions(context) {
  if (
    !context.explicit &&
    !context.matchBefore(/[\p{L}_][\p{L}\p{N}_]*|[\p{L}\]]\.|\b(set|uses|with|change|profile) /u)
  )
    return null;
  const isQuoted = (from) => /["“„]/.test(context.state.sliceDoc(from, from + 1));
  const found = await askAt("complete", context.pos);
  if (!found?.items.length) return null;
  return {
    from: found.from,
    to: Math.max(found.to, context.pos),
    validFor: /^[\p{L}\p{N}_]*$/u,
    options: found.items.map(({ label, text, detail, wording }, rank) => ({
      label: isQuoted(found.from) ? text : label,
      apply: text,
      detail,
      info: wording || undefined,
      sortText: String(rank).padStart(4, "0"),
    })),
  };
}

async function explanation(view, offset) {
  const found = await askAt("hover", offset);
  if (!found) return null;
  const dom = element(
    "div",
    { className: "explanation" },
    element("code", {}, found.heading),
    found.wording && element("p", {}, found.wording),
    found.values.length > 0 && element("pre", {}, found.values.join("\n")),
    found.origins.map((each) => element("p", { className: "faint" }, each)),
  );
  return { pos: found.from, end: found.to, above: true, create: () => ({ dom }) };
}

export const assistance = [
  colouring,
  // Nothing is selected at first, so Enter starts a new line unless a choice was made.
  autocompletion({
    override: [completions],
    icons: false,
    activateOnTypingDelay: 200,
    selectOnOpen: false,
  }),
  hoverTooltip(explanation, { hideOnChange: true }),
];
