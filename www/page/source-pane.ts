// The editor, and under it the list of problems.
import { applyFix } from "../editor/diagnostics.ts";
import { createEditor, select, workbench } from "../editor/editor.ts";
import { reportCaret, selectWanted } from "../editor/follow-caret.ts";
import type { Diagnostic } from "../engine/protocol.ts";
import { helpOnDemand } from "../help/load.ts";
import { problemRow } from "../player/problems.ts";
import { button, h } from "../ui/dom.ts";
import { icon } from "../ui/icons.ts";
import { count } from "../ui/text.ts";
import type { App } from "./app.ts";

const SEVERITIES = ["error", "warning", "note"] as const;

function tally(problems: Diagnostic[]): Node[] {
  const counts = SEVERITIES.flatMap((severity) => {
    const n = problems.filter((problem) => problem.severity === severity).length;
    return n > 0 ? [h("span", {}, h("span", { class: `dot ${severity}` }), count(n, severity))] : [];
  });
  return counts.length > 0 ? counts : [h("span", {}, icon("check"), "No problems")];
}

export function sourcePane({ player, caret }: App): HTMLElement {
  const holder = h("div", { class: "editor" });
  const helpBar = h("div", { class: "help-bar" });
  const editor = createEditor(player, holder, [workbench, reportCaret(caret), helpOnDemand(player, helpBar)]);
  selectWanted(caret, editor);
  const list = h("ul", { class: "problems", "aria-label": "Problems" });
  const summary = h("span", { class: "tally", role: "status" });
  const keys = h(
    "span",
    { class: "keys", id: "editor-keys" },
    h("kbd", {}, "Esc"),
    " then ",
    h("kbd", {}, "Tab"),
    " leaves the editor",
  );
  editor.contentDOM.setAttribute("aria-describedby", keys.id);

  function row(problem: Diagnostic): HTMLElement {
    const show = (): void => select(editor, problem.from, problem.to);
    const { fix } = problem;
    // The list lags an edit by a moment, in which its positions are wrong.
    const repair = (): unknown => fix && player.state.problems?.source === player.state.source && applyFix(editor, fix);
    const text = h("button", { type: "button", class: "problem", onclick: show }, ...problemRow(problem));
    return h("li", {}, text, fix && button({ class: "fix", onclick: repair }, fix.title));
  }

  player.watch(
    ({ problems }) => [problems?.list],
    (problems) => {
      if (!problems) return;
      const worstFirst = SEVERITIES.flatMap((severity) => problems.filter((problem) => problem.severity === severity));
      list.replaceChildren(...worstFirst.map(row));
      summary.replaceChildren(...tally(problems));
    },
  );
  return h(
    "section",
    { class: "source-pane", "aria-label": "Script" },
    holder,
    list,
    helpBar,
    h("div", { class: "strip" }, summary, keys),
  );
}
