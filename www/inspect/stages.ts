// The compiler's stages. Choosing a row selects its text, and moving the caret finds its row.
import type { Span, Stages, TreeNode } from "../engine/protocol.ts";
import { change, follow, type Inspector, reveal, settings } from "./inspector.ts";
import { decimal, Lines, note, pills } from "./parts.ts";
import { spelledOut } from "./phrases.ts";
import { operationRows } from "./step.ts";
import { LongTable, type Rows } from "./table.ts";

export const STAGES = { tokens: "Tokens", tree: "Tree", operations: "Operations", symbols: "Symbols", knobs: "Knobs" };
type Stage = keyof typeof STAGES;

const ABOUT: Record<Stage, string> = {
  tokens: "The lexer cuts the text into words, numbers and marks.",
  tree: "The parser groups the tokens into statements and expressions.",
  operations: "What ran in this frame, with loops and calls unrolled and every number worked out.",
  symbols: "Each name that the script declares, and what it stands for.",
  knobs: "The value of each knob in each frame.",
};

/** Rows, and the text that each comes from. */
type Listing = Rows & { spans: Span[] };

function listing<Entry extends { span: Span }>(
  entries: Entry[],
  lines: Lines,
  columns: string[],
  cells: (entry: Entry) => string[],
): Listing {
  const row = (entry: Entry): string[] => [String(lines.number(entry.span)), ...cells(entry)];
  const spans = entries.map(({ span }) => span);
  return { columns: ["line", ...columns], count: entries.length, cells: (i) => row(entries[i] as Entry), spans };
}

function flatten(nodes: TreeNode[], depth = 0): { span: Span; text: string }[] {
  return nodes.flatMap(({ span, slot, label, children }) => [
    { span, text: "· ".repeat(depth) + (slot ? `${slot}: ${label}` : label) },
    ...flatten(children, depth + 1),
  ]);
}

const LISTINGS: Record<Stage, (stages: Stages, lines: Lines) => Listing> = {
  tokens: ({ tokens }, lines) =>
    listing(tokens, lines, ["kind", "text"], ({ role, span }) => [spelledOut(role), lines.text(span)]),
  tree: ({ tree }, lines) => listing(flatten(tree), lines, ["node"], ({ text }) => [text]),
  operations: ({ operations }, lines) => ({
    ...operationRows(operations, lines),
    spans: operations.map(({ span }) => span),
  }),
  symbols: ({ symbols }, lines) =>
    listing(symbols, lines, ["name", "kind"], ({ name, role }) => [name, spelledOut(role)]),
  knobs: ({ knobs }, lines) => ({
    columns: ["frame", ...knobs.map(({ name, span }) => `${name} (line ${lines.number(span)})`)],
    count: knobs[0]?.values.length ?? 0,
    cells: (frame) => [String(frame), ...knobs.map(({ values }) => decimal(values[frame] ?? 0, 4))],
    spans: [],
  }),
};

/** The row with the least text around a position. */
function rowAt(spans: Span[], position: number): number {
  let [best, least] = [-1, Infinity];
  for (const [row, { start, end }] of spans.entries()) {
    if (start <= position && position <= end && end - start < least) [best, least] = [row, end - start];
  }
  return best;
}

export function stagesView(inspector: Inspector): HTMLElement[] {
  const { player, caret, engine, signal } = inspector;
  const stage = (): Stage =>
    (Object.keys(STAGES) as Stage[]).find((name) => name === settings(inspector).tab) ?? "tokens";
  const [table, about, tabs] = [
    new LongTable("Entries"),
    note(),
    pills("Stage", STAGES, (tab) => change(inspector, { tab })),
  ];
  let [spans, isChoosing]: [Span[], boolean] = [[], false];
  let known: [Stages, Lines] | undefined;
  table.element.classList.add("tall");

  function show(): void {
    tabs.show(stage());
    if (!known) return;
    const [rows, { source }] = [LISTINGS[stage()](...known), known[1]];
    function choose(row: number): void {
      const span = spans[row];
      isChoosing = true;
      if (span) reveal(inspector, source, span);
      else player.update({ frame: row, playing: false });
      isChoosing = false;
    }
    spans = rows.spans;
    about.textContent = ABOUT[stage()] + (rows.count === 0 ? " This script has none." : "");
    table.show({ ...rows, choose });
    if (stage() === "knobs") table.mark(player.state.drawing?.frame ?? 0);
  }
  const findCaret = (): unknown =>
    isChoosing || stage() === "knobs" || table.mark(rowAt(spans, caret?.state.position ?? -1));

  follow(
    inspector,
    ({ frame, view }) => engine.call("stages", frame, view),
    (stages, { source }) => {
      const isEdit = known?.[1].source !== source;
      known = [stages, isEdit || !known ? new Lines(source) : known[1]];
      show();
      if (isEdit) findCaret();
    },
    ["tab"],
  );
  player.watch(
    () => [stage()],
    () => {
      show();
      findCaret();
    },
    signal,
  );
  caret?.watch(({ position }) => [position], findCaret, signal);
  return [tabs.element, about, table.element];
}
