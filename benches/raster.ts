// Our side of a raster comparison, the same in Node and in the browser.
import type { loadScene } from "../www/package/browser.ts";
import { checkSamePicture, fastest, type Pixels, type Row } from "./measure.ts";
import { CHECKED_FRAME, FRAMES, type Scene, triangles } from "./scenes.ts";

export interface Timed {
  ms: number;
  /** Of the checked frame. */
  pixels: Pixels;
}

export async function race(load: typeof loadScene, scene: Scene, peer: Timed, goal: number): Promise<Row> {
  const ours = await load(scene.source, { files: scene.files });
  const [problem] = ours.diagnostics;
  if (problem) throw new Error(`${scene.name}: ${problem.message}`);
  const { data } = ours.render(CHECKED_FRAME);
  const covered = checkSamePicture(scene.name, data, peer.pixels);
  // Like the peers, we read each frame back into the same array.
  const ms = await fastest((turn) => ours.render(turn % FRAMES, {}, data));
  ours.free();
  const detail = `${triangles(scene).toLocaleString("en")} triangles over ${Math.round(100 * covered)}%`;
  return { name: scene.name, ours: ms, peer: peer.ms, unit: "ms", goal, detail };
}
