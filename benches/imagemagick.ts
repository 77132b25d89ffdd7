// From a script to a finished GIF, beside ImageMagick, which the course uses and which is handed the frames drawn.
import { execFileSync } from "node:child_process";
import { which } from "../scripts/shell.ts";
import { loadScene } from "../www/package/node.ts";
import { animation, FPS, qualities } from "./animation.ts";
import { fastest, type Group } from "./measure.ts";

const program = which("magick", "convert");

async function scriptToGif(source: string): Promise<Uint8Array> {
  const scene = await loadScene(source);
  const gif = scene.animation("gif");
  scene.free();
  return new Uint8Array(await gif.arrayBuffer());
}

export const group: Group = {
  title: "a script to a GIF of 100 frames on one thread, beside ImageMagick only encoding them",
  missing: () => (program ? undefined : "apt install imagemagick"),
  async *run() {
    const { source, pictures } = await animation("phong");
    const input = Buffer.concat(pictures.map(({ data }) => new Uint8Array(data.buffer)));
    const args = `-limit thread 1 -delay ${100 / FPS} -size 500x500 -depth 8 rgba:- -alpha off gif:-`.split(" ");
    let theirFile = new Uint8Array();
    const peer = await fastest(() => {
      theirFile = execFileSync(program ?? "", args, { input, maxBuffer: 1 << 28 });
    }, 2);
    const ours = await fastest(() => scriptToGif(source));
    const detail = qualities(await scriptToGif(source), theirFile, pictures);
    yield { name: "few 500×500 phong", ours, peer, unit: "ms", goal: 25, detail };
  },
};
