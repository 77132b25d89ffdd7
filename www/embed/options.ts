// An author's choices for one embed. They have the same names as attributes, in an iframe's query and in a comment.
import type { View } from "../engine/protocol.ts";

const MODES = ["picture", "player", "editor"] as const;
/** view-options.ts says what these mean. */
export const VIEW_OPTION_NAMES = [
  "inspect",
  "replay",
  "line",
  "played",
  "step",
  "pixel",
  "quantize",
  "colors",
  "bits",
  "cull",
  "zbuffer",
  "show",
  "shading",
] as const;
export const OPTION_NAMES = ["mode", "knobs", "autoplay", "frame", "alt", "view", ...VIEW_OPTION_NAMES] as const;

/** Options as they are written. A flag such as `autoplay` is on when present, unless it is "false". */
export type Written = Partial<Record<(typeof OPTION_NAMES)[number], string>>;

export interface KnobChoice {
  name: string;
  range?: [min: number, max: number];
}

export interface Options {
  mode: (typeof MODES)[number];
  knobs: KnobChoice[];
  autoplay: boolean;
  frame?: number;
  alt?: string;
  view?: View;
}

export function collect(get: (name: string) => string | null | undefined): Written {
  return Object.fromEntries(OPTION_NAMES.flatMap((name) => (get(name) == null ? [] : [[name, get(name)]])));
}

/** `turn`, or `turn:0..2` to give the slider its ends. */
function readKnob(text: string): KnobChoice {
  const [name = "", range] = text.split(":");
  if (range === undefined) return { name };
  const [min = Number.NaN, max = Number.NaN] = range.split("..").map(Number);
  if (!(min < max)) throw new Error(`write this embed's knob as ${name}:0..1, with the lower end first`);
  return { name, range: [min, max] };
}

function readView(json: string): View {
  try {
    return JSON.parse(json);
  } catch {
    throw new Error(`this embed's view must be JSON, such as {"shading":"wireframe"}`);
  }
}

export function readOptions(written: Written): Options {
  const mode = MODES.find((known) => known === (written.mode ?? "player"));
  if (!mode) throw new Error(`this embed's mode must be one of ${MODES.join(", ")}`);
  if (!/^\d{1,9}$/.test(written.frame ?? "0")) throw new Error("this embed's frame must be a whole number");
  return {
    mode,
    knobs: (written.knobs?.match(/[^\s,]+/g) ?? []).map(readKnob),
    autoplay: written.autoplay !== undefined && written.autoplay !== "false",
    frame: written.frame === undefined ? undefined : Number(written.frame),
    alt: written.alt,
    view: written.view === undefined ? undefined : readView(written.view),
  };
}

const COMMENT = /^\s*(?:\/\/|#) *embed:(.*)\n?/;
const PAIR = /(\w+)(?:=(?:"((?:[^"]|"")*)"|'([^']*)'|(\S*)))?/g;

/** Takes a first line such as `// embed: mode=player autoplay alt="A cube"` off a script. */
export function splitComment(text: string): { written: Written; source: string } {
  const [line = "", pairs = ""] = COMMENT.exec(text) ?? [];
  const values = new Map<string | undefined, string>();
  for (const [, name, double, single, bare] of pairs.matchAll(PAIR)) {
    values.set(name, double?.replaceAll('""', '"') ?? single ?? bare ?? "");
  }
  return { written: collect((name) => values.get(name)), source: text.slice(line.length) };
}

export function writeComment(written: Written): string {
  const pairs = Object.entries(written).map(([name, value]) => {
    if (value === "") return name;
    const plain = /^[^\s"']\S*$/.test(value);
    return `${name}=${plain ? value : `"${value.replace(/\s/g, " ").replaceAll('"', '""')}"`}`;
  });
  return `// embed: ${pairs.join(" ")}`;
}
