// The text of the open files. Each has its own history of changes to undo.

import { acceptCompletion, moveCompletionSelection } from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
  redo,
  redoDepth,
  undo,
  undoDepth,
} from "@codemirror/commands";
import { indentService, indentUnit } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { assistance } from "./assistance.js";
import { all, byId } from "./dom.js";
import { work } from "./work.js";

const INDENT = 4;
const states = new Map();
let shown = null;

// A new line is indented like the last, and further after a colon.
function indentation(context, position) {
  const { text, from } = context.lineAt(position, -1);
  return context.lineIndent(from, -1) + (/^[^#]*:\s*$/.test(text) ? INDENT : 0);
}

const completeTheWord = (view) =>
  acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));

// A phone has no Ctrl+Z. The buttons come with the first edit, and then stay where they are.
function offerUndo({ state }) {
  for (const [name, depth] of Object.entries({ undo: undoDepth(state), redo: redoDepth(state) })) {
    for (const each of all(`[data-edit=${name}]`)) {
      each.disabled = depth === 0;
      each.hidden = undoDepth(state) + redoDepth(state) === 0;
    }
  }
}

const extensions = [
  lineNumbers(),
  lintGutter(),
  highlightActiveLine(),
  history(),
  indentUnit.of(" ".repeat(INDENT)),
  indentService.of(indentation),
  keymap.of([
    { key: "Tab", run: completeTheWord },
    indentWithTab,
    ...defaultKeymap,
    ...historyKeymap,
  ]),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "The text of the file", tabindex: "0" }),
  EditorView.updateListener.of(
    ({ docChanged, state }) => docChanged && work.write(shown, state.doc.toString()),
  ),
  EditorView.updateListener.of(offerUndo),
  EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
  assistance,
];

export const view = new EditorView({ parent: byId("editor") });

for (const each of all("[data-edit]")) {
  each.onclick = () => ({ undo, redo })[each.dataset.edit](view);
  each.onmousedown = (event) => event.preventDefault(); // A phone's keyboard stays as it is.
}

// Brings the editor into line with the work, which a drag or a dialog may have changed.
function follow() {
  const text = work.files[work.shown];
  if (shown !== work.shown) {
    if (shown !== null) states.set(shown, view.state);
    shown = work.shown;
    view.setState(states.get(shown) ?? EditorState.create({ doc: text, extensions }));
    view.dispatch({
      effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: "center" }),
    });
  }
  const old = view.state.doc.toString();
  if (old === text) return;
  const most = Math.min(old.length, text.length);
  let [same, sameAtEnd] = [0, 0];
  while (same < most && old[same] === text[same]) same += 1;
  while (sameAtEnd < most - same && old.at(-1 - sameAtEnd) === text.at(-1 - sameAtEnd))
    sameAtEnd += 1;
  view.dispatch({
    changes: {
      from: same,
      to: old.length - sameAtEnd,
      insert: text.slice(same, text.length - sameAtEnd),
    },
    selection: { anchor: same },
    scrollIntoView: true,
    annotations: isolateHistory.of("full"),
  });
}

work.on("opened", () => {
  states.clear();
  shown = null;
});
work.on("opened changed shown", follow);

const within = (offset) => Math.min(offset, view.state.doc.length);

export function underline(mistakes) {
  const diagnostics = mistakes
    .filter(({ file }) => file === shown)
    .map(({ from, to, severity, message, help }) => ({
      from: within(from),
      to: within(to),
      severity,
      message: `${message} ${help}`,
    }));
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

// For what may make the editor shorter.
export function keepingTheCaretInSight(task) {
  const { head } = view.state.selection.main;
  const isCovered = () =>
    view.coordsAtPos(head)?.bottom > view.scrollDOM.getBoundingClientRect().bottom;
  const wasCovered = isCovered();
  task();
  if (!wasCovered && isCovered()) view.dispatch({ effects: EditorView.scrollIntoView(head) });
}

export function select({ file, from, to }) {
  work.show(file);
  view.dispatch({ selection: { anchor: within(from), head: within(to) }, scrollIntoView: true });
  view.focus();
}
