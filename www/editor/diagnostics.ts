import type { Action, Diagnostic as Mark } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";
import type { Diagnostic, Fix } from "../engine/protocol.ts";
import { describeProblem } from "../player/problems.ts";

export function applyFix(view: EditorView, { from, to, replacement }: Fix, moved = 0): void {
  view.dispatch({ changes: { from: from + moved, to: to + moved, insert: replacement }, userEvent: "rewrite" });
  view.focus();
}

function fixAction(problem: Diagnostic, fix: Fix): Action {
  // The mark may have moved with edits made since the fix was worked out.
  return { name: fix.title, apply: (view, from) => applyFix(view, fix, from - problem.from) };
}

/** A diagnostic as CodeMirror underlines it. */
export function toMark(problem: Diagnostic): Mark {
  return {
    from: problem.from,
    to: problem.to,
    severity: problem.severity === "note" ? "info" : problem.severity,
    message: problem.message,
    renderMessage: () => describeProblem(problem),
    actions: problem.fix ? [fixAction(problem, problem.fix)] : [],
  };
}
