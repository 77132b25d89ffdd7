// Each image reader and writer in wasm. Reading includes making the texture's smaller copies.
// Writing is the call that the page makes for a picture that is already drawn.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { GifReader } from "omggif";
import { Session } from "../pkg/full/mdl.js";
import { which } from "../scripts/shell.ts";
import type { Picture } from "../www/package/browser.ts";
import { loadScene } from "../www/package/node.ts";
import { fastest, type Group, NEARLY_LINEAR, type Row } from "./measure.ts";
import { busyPicture, SIDES } from "./samples.ts";

/** pngjs ships no types. */
const pngjs: { read(file: Buffer): unknown; write(picture: Picture, options: { colorType: number }): Buffer } =
  createRequire(import.meta.url)("pngjs").PNG.sync;

const FORMATS = ["png", "gif", "tga", "bmp", "ppm", "ppmAscii"] as const;
const magick = which("magick", "convert");

async function read(image: Uint8Array): Promise<void> {
  const scene = await loadScene("image image 0 0", { files: { image } });
  const [problem] = scene.diagnostics;
  if (problem) throw new Error(problem.message);
  scene.free();
}

/** The milliseconds that each job takes on a picture this many pixels each way, and those of any peer. */
async function times(side: number): Promise<Map<string, { ours: number; peer?: [string, number] }>> {
  const scene = await loadScene(busyPicture(side));
  const found = new Map();
  const [picture, session] = [scene.render(), new Session()];
  const rgba = new Uint8Array(picture.data.buffer);
  for (const format of FORMATS) {
    const file = scene.encode(format);
    found.set(`read ${format}`, { ours: await fastest(() => read(file), 3) });
    found.set(`write ${format}`, { ours: await fastest(() => session.encodeRows(format, side, side, rgba), 3) });
  }
  if (magick) {
    const jpeg = execFileSync(magick, ["ppm:-", "-quality", "88", "jpg:-"], {
      input: scene.encode("ppm"),
      maxBuffer: 1e8,
    });
    found.set("read jpeg", { ours: await fastest(() => read(jpeg), 3) });
  }
  const [png, gif] = [Buffer.from(scene.encode("png")), scene.encode("gif")];
  const blit = (): void => new GifReader(gif).decodeAndBlitFrameRGBA(0, new Uint8Array(picture.data.length));
  found.get("read png").peer = ["pngjs", await fastest(() => pngjs.read(png), 3)];
  found.get("read gif").peer = ["omggif", await fastest(blit, 3)];
  const encoding = await fastest(() => pngjs.write(picture, { colorType: 2 }), 3);
  const sizes = `${png.length} bytes against ${pngjs.write(picture, { colorType: 2 }).length}`;
  found.get("write png").peer = [`pngjs; ${sizes}`, encoding];
  scene.free();
  session.free();
  return found;
}

export const group: Group = {
  title: "an image of 2000×2000, beside ten times a tenth of the pixels and beside JavaScript libraries",
  async *run() {
    const [small, large] = [await times(SIDES[0]), await times(SIDES[1])];
    for (const [name, { ours, peer }] of large) {
      const row: Omit<Row, "peer" | "goal" | "detail"> = { name, ours, unit: "ms" };
      yield { ...row, peer: 10 * (small.get(name)?.ours ?? 0), goal: NEARLY_LINEAR, detail: "ten times a tenth" };
      if (peer) yield { ...row, peer: peer[1], goal: 1, detail: peer[0] };
    }
  },
};
