// From a key press in the playground's editor to new pixels on its canvas, beside one frame of a 60 Hz screen.
// MDL_SCRIPTS names a folder of scripts to type in, each with its files beside it. The default is the examples.
import { readFileSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import { filesUnder } from "../scripts/shell.ts";
import { onSite } from "./browser.ts";
import type { Group, Row } from "./measure.ts";
import {
  digits,
  longestTask,
  openPlayground,
  percentile,
  pressKeys,
  type Script,
  show,
  taskRow,
} from "./playground.ts";
import { arrange, few, many } from "./scenes.ts";

const FOLDER = process.env.MDL_SCRIPTS ?? "examples";
/** The keys change the last number of this line, which is added to each script. */
const TYPED_IN = "\nbox 0 90 0 40 40 4";

function read(path: string): Script {
  const source = readFileSync(path, "utf8");
  const isNamed = (file: string): boolean =>
    !/\.(mdl|json)$/.test(file) && source.includes(basename(file).replace(/\.\w+$/, ""));
  const files = filesUnder(dirname(path)).filter(isNamed);
  return {
    source: source + TYPED_IN,
    files: Object.fromEntries(files.map((file) => [relative(dirname(path), file), readFileSync(file)])),
  };
}

export const group: Group = {
  title: "key press to pixels, the 95th percentile, where the peer is one 60 Hz frame",
  run: () =>
    onSite(async function* (page, site): AsyncIterable<Row> {
      await openPlayground(page, site);
      const frame = { peer: 16, unit: "ms", goal: 1 } as const;
      let longest = 0;
      async function type(script: Script, count: number): Promise<number[]> {
        await show(page, script);
        await longestTask(page);
        const delays = await pressKeys(page, digits(count));
        longest = Math.max(longest, await longestTask(page));
        return delays;
      }

      for (const model of [few(), many()]) {
        // At the course's own number of steps, as a student would write it.
        const { name, source } = arrange(model, 500, 500, "phong");
        const delays = await type({ source: source.replace(/^step .*$/gm, "") + TYPED_IN }, 60);
        yield {
          ...frame,
          name,
          ours: percentile(delays, 0.95),
          detail: `median ${percentile(delays, 0.5).toFixed(1)} ms`,
        };
      }

      const medians: [path: string, delay: number][] = [];
      for (const path of filesUnder(FOLDER).filter((file) => file.endsWith(".mdl"))) {
        medians.push([relative(FOLDER, path), percentile(await type(read(path), 5), 0.5)]);
      }
      const delays = medians.map(([, delay]) => delay);
      const slowest = medians
        .sort((a, b) => b[1] - a[1])
        .slice(0, 3)
        .map(([path, delay]) => `${path} ${delay.toFixed(0)}`);
      const within = delays.filter((delay) => delay <= frame.peer).length;
      yield {
        ...frame,
        name: `${delays.length} scripts`,
        ours: percentile(delays, 0.95),
        detail: `each the median of 5 keys; median ${percentile(delays, 0.5).toFixed(1)} ms; ${within} within a frame; slowest ${slowest.join(", ")}`,
      };
      yield taskRow("while typing", longest);
    }),
};
