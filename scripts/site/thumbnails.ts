// The gallery's pictures, drawn by the renderer that has just been built.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

/** Of a thumbnail's shorter side. */
const SIDE = 250;

/** Each pixel is the mean of four, which keeps thin lines smooth. */
function halved(rgba: Uint8ClampedArray, width: number, height: number): Uint8Array {
  return Uint8Array.from({ length: width * height * 4 }, (_, at) => {
    const [x, y] = [(at >> 2) % width, Math.floor((at >> 2) / width)];
    const corner = (y * 2 * width * 2 + x * 2) * 4 + (at % 4);
    return [0, 4, width * 8, width * 8 + 4].reduce((sum, step) => sum + (rgba[corner + step] ?? 0), 2) >> 2;
  });
}

export async function buildThumbnails(folder: string): Promise<void> {
  const { initSync, Session } = await import("../../pkg/full/mdl.js");
  initSync({ module: readFileSync("pkg/full/mdl_bg.wasm") });
  const groups: Record<string, string[]> = JSON.parse(readFileSync("examples/gallery.json", "utf8"));
  const session = new Session();
  mkdirSync(folder, { recursive: true });
  for (const name of Object.values(groups).flat()) {
    session.load(readFileSync(`examples/${name}.mdl`, "utf8"));
    const outline = session.outline();
    const scale = SIDE / Math.min(outline.width, outline.height);
    const [width, height] = [Math.round(outline.width * scale), Math.round(outline.height * scale)];
    // Many animations start from nothing, or from rest.
    const { data } = session.pixels(Math.floor(outline.frames * 0.4), { size: [2 * width, 2 * height], draft: true });
    writeFileSync(`${folder}/${name}.png`, session.encodeRows("png", width, height, halved(data, width, height)));
  }
}
