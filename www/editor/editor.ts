// A CodeMirror editor on a player's source. Embeds load this module only when someone edits.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import type { Player } from "../player/state.ts";
import { toMark } from "./diagnostics.ts";
import { highlighting, setOutline } from "./highlight.ts";
import { theme } from "./theme.ts";

const basics: Extension = [
  history(),
  highlightSpecialChars(),
  keymap.of([...defaultKeymap, ...historyKeymap, { key: "F8", run: nextDiagnostic }]),
  // A comment that starts with `#` must come off as well.
  EditorState.languageData.of(({ doc }, at) => [
    { commentTokens: { line: doc.lineAt(at).text.trimStart().startsWith("#") ? "#" : "//" } },
  ]),
  EditorView.contentAttributes.of({ "aria-label": "MDL source", tabindex: "0" }),
  highlighting,
  theme,
];

/** What the playground's editor has and an embed's does not. In an embed, Tab stays the page's key. */
export const workbench: Extension = [
  lineNumbers(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  keymap.of([indentWithTab]),
  placeholder("Type or paste a script. Try: sphere 250 250 0 150"),
  // A dropped file opens as a document, where CodeMirror would paste its bytes.
  EditorView.domEventHandlers({ drop: (event) => (event.dataTransfer?.files.length ?? 0) > 0 }),
];

export function createEditor(player: Player, parent: HTMLElement, extra: Extension = []): EditorView {
  const view = new EditorView({ parent });
  /** The editor's text, kept so that comparing it with the player's costs nothing. */
  let text = "";
  let opened: number | undefined;

  const reportEdits = EditorView.updateListener.of(({ docChanged, state }) => {
    if (!docChanged) return;
    text = state.doc.toString();
    player.update({ source: text });
  });

  player.watch(
    (state) => [state.opened, state.source],
    (nowOpen, source) => {
      if (nowOpen !== opened) {
        // A new state has a new history, so that Undo never reaches into another document.
        [opened, text] = [nowOpen, source];
        view.setState(EditorState.create({ doc: source, extensions: [basics, extra, reportEdits] }));
      } else if (source !== text) {
        view.dispatch({ changes: { from: 0, to: text.length, insert: source } });
      }
    },
  );
  // An answer about older text is passed over: a newer one is on its way.
  player.watch(
    ({ outline, source, opened }) => [outline?.source === source ? outline : undefined, opened],
    (outline) => outline && view.dispatch({ effects: setOutline.of(outline) }),
  );
  player.watch(
    ({ problems, source, opened }) => [problems?.source === source ? problems : undefined, opened],
    (problems) => problems && view.dispatch(setDiagnostics(view.state, problems.list.map(toMark))),
  );
  return view;
}

export function select(view: EditorView, anchor: number, head: number): void {
  const { length } = view.state.doc;
  view.dispatch({
    selection: { anchor: Math.min(anchor, length), head: Math.min(head, length) },
    scrollIntoView: true,
  });
  view.focus();
}
