// Exports and ray tracing in the playground on every core, beside one core's time shared evenly among them.
import { availableParallelism } from "node:os";
import type { Page } from "@playwright/test";
import { onSite } from "./browser.ts";
import { type Group, NEARLY_LINEAR } from "./measure.ts";
import { openPlayground, show } from "./playground.ts";
import { arrange, few, many } from "./scenes.ts";

const CORES = Math.min(16, availableParallelism());
const TRACED = `${arrange(few(), 1920, 1080, "phong").source.replace("phong", "raytrace")}\nantialias 3`;

async function download(page: Page, name: string): Promise<number> {
  const started = performance.now();
  await Promise.all([page.waitForEvent("download", { timeout: 300_000 }), page.getByRole("button", { name }).click()]);
  return performance.now() - started;
}

/** From the next frame's preview to its finished picture. */
async function refine(page: Page): Promise<number> {
  await page.getByRole("slider", { name: "Frame" }).press("ArrowRight");
  await page.waitForSelector("canvas[data-preview]");
  const started = performance.now();
  await page.waitForSelector("canvas[data-frame]:not([data-preview])", { timeout: 300_000 });
  return performance.now() - started;
}

const JOBS: [name: string, source: string, time: (page: Page) => Promise<number>][] = [
  ["GIF of 100 frames", arrange(many(), 800, 800, "phong").source, (page) => download(page, "Download GIF")],
  ["ray-traced PNG", TRACED, (page) => download(page, "Download PNG")],
  ["ray-traced picture", TRACED, refine],
];

export const group: Group = {
  title: `on ${CORES} cores, beside the time on one divided by ${CORES}`,
  run: () =>
    onSite(async function* (page, site) {
      const onOne: number[] = [];
      for (const cores of [1, CORES]) {
        await page.addInitScript(
          `Object.defineProperty(navigator, "hardwareConcurrency", { value: ${cores}, configurable: true })`,
        );
        await openPlayground(page, site);
        for (const [index, [name, source, time]] of JOBS.entries()) {
          await show(page, { source });
          const [ours, alone] = [await time(page), onOne[index]];
          if (alone === undefined) onOne.push(ours);
          else
            yield {
              name,
              ours,
              peer: alone / cores,
              unit: "ms",
              goal: NEARLY_LINEAR,
              detail: `${alone.toFixed(0)} ms on one`,
            };
        }
      }
    }),
};
