// Going to a name's definition, and renaming it.
import { isolateHistory } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { select } from "../editor/editor.ts";
import type { Edit } from "../engine/protocol.ts";
import { button, h } from "../ui/dom.ts";
import { sentence, withCode } from "../ui/text.ts";
import type { Adviser } from "./adviser.ts";
import { explain, openPopover } from "./popover.ts";

/** The editor takes a moment over each change, and there can be one on every line. */
const MOST_CHANGES = 400;

/** Joins each run of edits into one, but not in view or across the selection, so that the reader keeps their place. */
function joined({ state, viewport }: EditorView, edits: Edit[]): Edit[] {
  const source = state.doc.toString();
  const places = state.selection.ranges.flatMap(({ from, to }) => [from, to]);
  const runs: Edit[] = [];
  for (const { span, text } of edits) {
    const run = runs.at(-1);
    const joins =
      run &&
      (span.end < viewport.from || run.span.start > viewport.to) &&
      !places.some((place) => run.span.start <= place && place <= span.end);
    if (joins) {
      run.text += source.slice(run.span.end, span.start) + text;
      run.span.end = span.end;
    } else runs.push({ span: { ...span }, text });
  }
  return runs;
}

export function applyEdits(view: EditorView, edits: Edit[] = []): void {
  const few = edits.length > MOST_CHANGES ? joined(view, edits) : edits;
  const changes = few.map(({ span, text }) => ({ from: span.start, to: span.end, insert: text }));
  // Or a key pressed just afterwards would be undone together with them.
  view.dispatch({ changes, userEvent: "rewrite", annotations: isolateHistory.of("full") });
}

export async function goToDefinition(adviser: Adviser, view: EditorView, at: number): Promise<void> {
  const span = await adviser.insist("definition", at);
  if (span) select(view, span.start, span.end);
  else explain(view, "put the caret on a name that this script declares");
}

export function clickToDefinition(adviser: Adviser): Extension {
  return EditorView.domEventHandlers({
    click(event, view) {
      if (!event.ctrlKey && !event.metaKey) return;
      goToDefinition(adviser, view, view.state.selection.main.head).catch((reason) => explain(view, reason));
    },
  });
}

export async function rename(adviser: Adviser, view: EditorView): Promise<void> {
  const at = view.state.selection.main.head;
  const span = await adviser.insist("renameable", at);
  if (!span) return;
  const value = view.state.sliceDoc(span.start, span.end);
  const typing = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
  const field = h("input", { class: "field", "aria-label": "New name", value, ...typing });
  const refusal = h("p", { role: "alert" });

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    try {
      applyEdits(view, await adviser.insist("rename", at, field.value.trim()));
      view.focus();
    } catch (reason) {
      refusal.replaceChildren(...withCode(sentence(reason)));
    }
  }
  const confirm = button({ type: "submit", class: "primary" }, "Rename");
  openPopover(view, span, h("form", { class: "help-box rename", onsubmit: submit }, field, confirm, refusal));
  field.select();
}
