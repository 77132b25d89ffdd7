import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  closeCompletion,
  hasNextSnippetField,
  selectedCompletion,
  snippet,
  startCompletion,
} from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import type { Completion as Offer } from "../engine/protocol.ts";
import { h } from "../ui/dom.ts";
import { withCode } from "../ui/text.ts";
import type { Adviser } from "./adviser.ts";
import { chip } from "./picker.ts";

function toCompletion({ label, role, detail, doc, template }: Offer, rank: number): Completion {
  const insert = template ? snippet(template) : undefined;
  return {
    label,
    detail,
    type: role,
    // The core's order breaks ties: the script's own names, then the commonest commands.
    boost: -Math.min(rank / 2, 99),
    info: doc ? () => h("p", {}, ...withCode(doc)) : undefined,
    apply:
      insert &&
      ((view, ...place) => {
        insert(view, ...place);
        // An empty place has choices of its own, such as the modes after `shading`.
        if (view.state.selection.main.empty && /(=|:\})$/.test(template ?? "")) startCompletion(view);
      }),
  };
}

/** After a word typed in full, such as `pop`, Enter is a new line, and Tab goes on to the next argument. */
function yieldKey(view: EditorView): boolean {
  const word = view.state.wordAt(view.state.selection.main.head);
  if (word && view.state.sliceDoc(word.from, word.to) === selectedCompletion(view.state)?.label) closeCompletion(view);
  return false;
}

export function completion(adviser: Adviser): Extension {
  async function source(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/([\p{L}_][\p{L}\d_.]*|\w=|:)$/u)) return null;
    context.addEventListener("abort", () => {}, { onDocChange: true });
    const found = await adviser.ask("complete", context.pos);
    return found
      ? { from: found.span.start, options: found.items.map(toCompletion), validFor: /^[\p{L}\d_]+$/u }
      : null;
  }
  const colour = ({ type, detail = "" }: Completion): Node | null => (type === "color" ? chip(detail) : null);
  return [
    Prec.highest(
      keymap.of([
        { key: "Enter", run: yieldKey },
        { key: "Tab", run: (view) => hasNextSnippetField(view.state) && yieldKey(view) },
        { key: "Tab", run: acceptCompletion },
      ]),
    ),
    autocompletion({
      override: [source],
      icons: false,
      maxRenderedOptions: 8,
      filterStrict: true,
      activateOnTypingDelay: 30,
      optionClass: ({ type }) => `offer-${type}`,
      addToOptions: [{ render: colour, position: 20 }],
    }),
  ];
}
