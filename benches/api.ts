// The JavaScript API's own costs: a new array for each frame, starting up, and memory over a long animation.
import { execFileSync } from "node:child_process";
import { loadScene } from "../www/package/node.ts";
import { fastest, type Group } from "./measure.ts";
import { memoryFor } from "./memory.ts";
import { arrange, FRAMES, few } from "./scenes.ts";

const node = (program: string): unknown => execFileSync(process.execPath, ["--input-type=module", "-e", program]);
const FIRST_FRAME = `import { loadScene } from "mdl-playground"; (await loadScene("sphere 250 250 0 100")).render(0);`;

export const group: Group = {
  title: "the JavaScript API, beside the least that the same could cost",
  async *run() {
    for (const [width, height] of [
      [500, 500],
      [1920, 1080],
    ] as const) {
      const scene = await loadScene(arrange(few(), width, height, "phong").source);
      const { data } = scene.render(0);
      const reusing = await fastest((turn) => scene.render(turn % FRAMES, {}, data));
      const allocating = await fastest(() => new Uint8ClampedArray(data.length).fill(1));
      const ours = await fastest((turn) => scene.render(turn % FRAMES));
      const detail = `into an old array ${reusing.toFixed(2)} ms, and making a new one ${allocating.toFixed(2)} ms`;
      yield {
        name: `render(frame) ${width}×${height}`,
        ours,
        peer: reusing + allocating,
        unit: "ms",
        goal: 0.8,
        detail,
      };
      scene.free();
    }

    const [ours, peer] = [await fastest(() => node(FIRST_FRAME)), await fastest(() => node(""))];
    yield {
      name: "process to first frame",
      ours,
      peer,
      unit: "ms",
      goal: 0.33,
      detail: "beside an empty Node process",
    };

    for (const format of ["gif", "apng"]) {
      const memory = (frames: number): number =>
        memoryFor(
          `frames ${frames}\nvary k 0 ${frames - 1} 0 1\nmove 300 0 0 k\nsphere 100 250 0 90`,
          `exportAnimation("${format}", {}, () => {})`,
        );
      yield {
        name: `1,000 frames to ${format}`,
        ours: memory(1000),
        peer: memory(100),
        unit: "kB",
        goal: 0.9,
        detail: "memory, beside 100 frames",
      };
    }
  },
};
