// Ray-traced frames beside POV-Ray, which is given the scene that we export. Both use one thread.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { which } from "../scripts/shell.ts";
import { loadScene } from "../www/package/node.ts";
import { checkSamePicture, fastest, type Group, type Row } from "./measure.ts";
import { arrange, CHECKED_FRAME, FRAMES, few, type Model, ring } from "./scenes.ts";

const FOLDER = "target/bench";
const SIDE = 500;
const TURNS = 4;
/** A half mirror behind the solids, which also catches their shadows. */
const BACKDROP = "material wall color=gray reflect=0.4\nbox wall 0 500 -260 500 500 1";

/** POV-Ray's own account of its time in milliseconds, which leaves out starting up and writing the file. */
function povray(): { parse: number; trace: number } {
  const args = [`+W${SIDE}`, `+H${SIDE}`, "+WT1", "-D", "+FP", "+Oscene.ppm", "scene.pov"];
  const { stderr } = spawnSync("povray", args, { cwd: FOLDER, encoding: "utf8" });
  const time = (stage: string): number =>
    1000 * Number(new RegExp(`${stage} Time:.*\\(([\\d.]+) seconds`).exec(stderr)?.[1]);
  return { parse: time("Parse"), trace: time("Trace") };
}

function theirPixels(): Uint8Array {
  const rgb = readFileSync(`${FOLDER}/scene.ppm`).subarray(-3 * SIDE * SIDE);
  return Uint8Array.from({ length: 4 * SIDE * SIDE }, (_, at) => (at % 4 === 3 ? 255 : (rgb[at - (at >> 2)] ?? 0)));
}

async function* race(model: Model, name: string): AsyncIterable<Row> {
  const { source: rasterized, files } = arrange(model, SIDE, SIDE, "phong");
  const source = `${rasterized}\nshading raytrace\n${BACKDROP}`;
  for (const [file, text] of Object.entries({ ...files, "scene.mdl": source }))
    writeFileSync(`${FOLDER}/${file}`, text);
  const exporting = ["render", `${FOLDER}/scene.mdl`, `--frame=${CHECKED_FRAME}`, "-o", `${FOLDER}/scene.pov`];
  execFileSync("cargo", ["run", "--quiet", "--", ...exporting], { stdio: "inherit" });
  const theirs = Array.from({ length: TURNS }, povray);

  const scene = await loadScene(source, { files });
  checkSamePicture(name, scene.render(CHECKED_FRAME).data, theirPixels());
  const ours = await fastest((turn) => scene.render((CHECKED_FRAME + (turn % 2)) % FRAMES));
  scene.free();
  const peer = Math.min(...theirs.map(({ trace }) => trace));
  yield { name, ours, peer, unit: "ms", goal: 4, detail: "shadows and a reflection" };
  if (Object.keys(files).length === 0) return;

  // A new scene has no tree yet, and a picture of one pixel takes no time to trace.
  let building = Number.POSITIVE_INFINITY;
  for (let turn = 0; turn < TURNS; turn++) {
    const fresh = await loadScene(source, { files });
    const start = performance.now();
    fresh.render(0, { size: [1, 1] });
    building = Math.min(building, performance.now() - start);
    fresh.free();
  }
  const parsing = Math.min(...theirs.map(({ parse }) => parse));
  yield {
    name: "building its tree",
    ours: building,
    peer: parsing,
    unit: "ms",
    goal: 2,
    detail: "beside their parsing",
  };
}

export const group: Group = {
  title: "a ray-traced frame of 500×500 on one thread, beside POV-Ray",
  missing: () => (which("povray") ? undefined : "apt install povray"),
  async *run() {
    mkdirSync(FOLDER, { recursive: true });
    yield* race(few(), "few");
    yield* race(ring("mesh", 320, 160), "102,400 triangles");
  },
};
