import type { Action, Diagnostic as Mark } from "@codemirror/lint";
import type { Diagnostic, Fix } from "../engine/protocol.ts";
import { describeProblem } from "../player/problems.ts";

function fixAction(problem: Diagnostic, fix: Fix): Action {
  return {
    name: fix.title,
    apply(view, from) {
      // The mark may have moved with edits made since the fix was worked out.
      const moved = from - problem.from;
      view.dispatch({ changes: { from: fix.from + moved, to: fix.to + moved, insert: fix.replacement } });
      view.focus();
    },
  };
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
