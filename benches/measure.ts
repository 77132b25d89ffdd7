// What a group of benchmarks is, and how time and likeness are measured. This file also runs in the browser.

export interface Row {
  name: string;
  /** Less is better, on both sides. */
  ours: number;
  peer: number;
  unit: "ms" | "kB";
  /** The least that peer / ours should be. */
  goal: number;
  detail: string;
}

export interface Group {
  title: string;
  meanGoal?: number;
  /** The command that installs the peer, if it is not there. */
  missing?(): string | undefined;
  run(): AsyncIterable<Row>;
}

export type Pixels = Uint8Array | Uint8ClampedArray;

/** Every timing lasts at least this long and this many turns, which also lets the compilers warm up. */
export const PATIENCE = { ms: 1000, turns: 6 };

/** The fastest turn in milliseconds. Other programs only ever add time, so the minimum is the steadiest figure. */
export async function fastest(work: (turn: number) => unknown, turns = PATIENCE.turns): Promise<number> {
  const deadline = performance.now() + PATIENCE.ms;
  let best = Number.POSITIVE_INFINITY;
  for (let turn = 0; turn < turns || performance.now() < deadline; turn++) {
    const start = performance.now();
    await work(turn);
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

/** Throws unless two RGBA pictures show the same thing. Returns the share of the pixels that are not black. */
export function checkSamePicture(name: string, ours: Pixels, peer: Pixels): number {
  let [drawn, different] = [0, 0];
  for (let at = 0; at < ours.length; at += 4) {
    const gap = (channel: number): number => Math.abs((ours[at + channel] ?? 0) - (peer[at + channel] ?? 0));
    if (ours[at] || ours[at + 1] || ours[at + 2]) drawn++;
    if (Math.max(gap(0), gap(1), gap(2)) > 4) different++;
  }
  // Rasterizers round corners to different grids, so a pixel on an edge can fall to either triangle.
  if (drawn === 0 || different > 0.05 * drawn) {
    throw new Error(`${name}: the two sides drew different pictures (${different} of ${drawn} pixels)`);
  }
  return (4 * drawn) / ours.length;
}

/** Noise and caches move a figure by this much, where quadratic growth would be 0.1×. */
export const NEARLY_LINEAR = 0.7;
