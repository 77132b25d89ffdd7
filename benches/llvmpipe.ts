// Raster frames beside Mesa's llvmpipe, native and on one thread.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { loadScene } from "../www/package/node.ts";
import { type Group, PATIENCE } from "./measure.ts";
import { race, type Timed } from "./raster.ts";
import { CHECKED_FRAME, FRAMES, placement, type Scene, scenes } from "./scenes.ts";
import { shaders } from "./shaders.ts";

const PROGRAM = "target/bench/llvmpipe";

function compiles(): boolean {
  mkdirSync("target/bench", { recursive: true });
  return spawnSync("cc", ["-O2", "benches/llvmpipe.c", "-o", PROGRAM, "-lOSMesa"]).status === 0;
}

function draw(scene: Scene): Timed {
  const { width, height, meshes, solids } = scene;
  const { vertex, fragment } = shaders(scene);
  const frames = Array.from({ length: FRAMES }, (_, frame) =>
    solids.flatMap((solid) => [solid.mesh, ...solid.color, ...placement(solid, frame)]),
  );
  const blocks = [
    Uint32Array.of(width, height, meshes.length, solids.length, FRAMES, CHECKED_FRAME, PATIENCE.ms, PATIENCE.turns),
    Buffer.from(vertex),
    Buffer.from(fragment),
    ...meshes.flatMap(({ vertices, indices }) => [vertices, indices]),
    Float32Array.from(frames.flat()),
  ];
  const bytes = (block: ArrayBufferView): Uint8Array =>
    new Uint8Array(block.buffer, block.byteOffset, block.byteLength);
  const input = Buffer.concat(blocks.flatMap((block) => [Uint32Array.of(block.byteLength), block]).map(bytes));
  const env = { ...process.env, LP_NUM_THREADS: "0", GALLIUM_DRIVER: "llvmpipe" };
  const answer = execFileSync(PROGRAM, { input, env, maxBuffer: 1 << 26 });
  return { ms: answer.readDoubleLE(), pixels: answer.subarray(8) };
}

export const group: Group = {
  title: "a frame with its pixels read back, beside Mesa llvmpipe on one thread",
  meanGoal: 8,
  missing: () => (compiles() ? undefined : "apt install gcc libosmesa6-dev"),
  async *run() {
    for (const scene of scenes()) yield await race(loadScene, scene, draw(scene), 3);
  },
};
