// Ties an editor to the page's caret store, in both directions.
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Span } from "../engine/protocol.ts";
import type { Caret } from "./caret.ts";

const reveal = StateEffect.define<Span>();
const mark = Decoration.mark({ class: "cm-revealed" });

/** A browser hides the selection of an editor that lacks the focus, so it is marked until the reader moves on. */
const revealed = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, selection }) {
    const span = effects.find((effect) => effect.is(reveal))?.value;
    if (span && span.end > span.start) return Decoration.set(mark.range(span.start, span.end));
    return docChanged || selection ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function reportCaret(caret: Caret): Extension {
  return [
    revealed,
    EditorView.updateListener.of(({ selectionSet, docChanged, state }) => {
      if (selectionSet || docChanged) caret.update({ position: state.selection.main.from });
    }),
  ];
}

/** The focus stays where it is, so that a phone's keyboard stays down and the arrow keys go on stepping. */
export function selectWanted(caret: Caret, view: EditorView): void {
  caret.watch(
    ({ wanted }) => [wanted],
    (wanted) => {
      if (!wanted || wanted.end > view.state.doc.length) return;
      const effects = [reveal.of(wanted), EditorView.scrollIntoView(wanted.start, { yMargin: 24, xMargin: 80 })];
      view.dispatch({ selection: { anchor: wanted.start, head: wanted.end }, effects });
    },
  );
}
