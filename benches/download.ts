// What a visitor downloads before the first picture, gzipped, beside our budgets.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { preview } from "vite";
import { inChromium, LOCAL_SITE } from "./browser.ts";
import type { Group, Row } from "./measure.ts";

/** A link to a script of one sphere, as the link tests keep it. */
const LINK = readFileSync("tests/links/v1-sphere.txt", "utf8").trim().replace(/^.*#/, "");
const PAGES = [
  { name: "viewing embed", path: `embed.html#${LINK}`, budget: 190 },
  { name: "playground", path: "", budget: 500 },
];

export const group: Group = {
  title: "gzipped download to the first picture, where the peer is our budget",
  async *run() {
    yield* inChromium(await preview(LOCAL_SITE), [], async function* (page, site): AsyncIterable<Row> {
      for (const { name, path, budget } of PAGES) {
        const urls = new Set<string>();
        page.on("request", (request) => urls.add(request.url()));
        await page.goto(site + path);
        await page.waitForSelector("canvas[data-frame]");
        const files = [...urls].filter((url) => url.startsWith(site));
        const sizes = await Promise.all(
          files.map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length),
        );
        const ours = sizes.reduce((sum, size) => sum + size) / 1000;
        yield { name, ours, peer: budget, unit: "kB", goal: 1, detail: `${files.length} files` };
      }
    });
  },
};
