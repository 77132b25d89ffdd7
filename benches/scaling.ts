// Each job at one size and at ten times that. The peer is ten times the smaller job, so 1× is linear growth.
import { execFileSync } from "node:child_process";
import { loadScene } from "../www/package/node.ts";
import { fastest, type Group } from "./measure.ts";

/** Noise and caches move a figure by this much, where quadratic growth would be 0.1×. */
const NEARLY_LINEAR = 0.7;
const scattered = (count: number, shape: string): string =>
  `for i 1 ${count} { push move random(500) random(500) random(99) ${shape} pop }`;
const boxes = (count: number): string => scattered(count, "box 0 0 0 2 2 2");

const JOBS: [name: string, count: number, script: (count: number) => string][] = [
  ["boxes", 100_000, boxes],
  ["written-out lines", 100_000, (count) => "line 10 20 0 30 25 0\n".repeat(count)],
  ["spheres", 10_000, (count) => scattered(count, "sphere 0 0 0 4")],
  ["wide curves", 1000, (count) => scattered(count, "bezier 0 0 20 40 40 -40 60 0 width=4")],
  ["translucent discs", 10_000, (count) => scattered(count, "ellipse 0 0 9 fill=#ff000080")],
  ["labels", 1000, (count) => scattered(count, 'text 0 0 "Label"')],
  ["translucent boxes", 10_000, (count) => scattered(count, "box 0 0 0 9 9 9 color=#ff000080")],
  ["shadowed boxes", 100_000, (count) => `shadows on\n${boxes(count)}`],
  ["ray-traced boxes", 100_000, (count) => `shading raytrace\n${boxes(count)}`],
];

/** From the text to pixels, in a scene that has nothing cached. */
async function draw(source: string): Promise<void> {
  const scene = await loadScene(source);
  scene.render(0);
  const [problem] = scene.diagnostics;
  if (problem) throw new Error(problem.message);
  scene.free();
}

/** The kilobytes that the wasm memory of a new process grows by. */
function memoryFor(source: string): number {
  const program = `
    import { readFileSync } from "node:fs";
    import { initSync, Session } from "./pkg/full/mdl.js";
    const { memory } = initSync({ module: readFileSync("pkg/full/mdl_bg.wasm") });
    const before = memory.buffer.byteLength;
    const session = new Session();
    session.load(readFileSync(0, "utf8"));
    session.pixels(0, {});
    console.log((memory.buffer.byteLength - before) / 1000);`;
  return Number(execFileSync(process.execPath, ["--input-type=module", "-e", program], { input: source }));
}

export const group: Group = {
  title: "a job from text to pixels, beside ten times a job of a tenth the size",
  async *run() {
    for (const [name, count, script] of JOBS) {
      const [small, large] = [script(count / 10), script(count)];
      const [tenth, ours] = [await fastest(() => draw(small), 3), await fastest(() => draw(large), 3)];
      yield {
        name: `${count.toLocaleString("en")} ${name}`,
        ours,
        peer: 10 * tenth,
        unit: "ms",
        goal: NEARLY_LINEAR,
        detail: "",
      };
    }
    const [tenth, ours] = [memoryFor(boxes(100_000)), memoryFor(boxes(1_000_000))];
    yield { name: "1,000,000 boxes", ours, peer: 10 * tenth, unit: "kB", goal: NEARLY_LINEAR, detail: "memory" };
  },
};
