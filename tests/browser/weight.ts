// What a visitor downloads before the first picture, gzipped as a static host would send it.
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";

/** The playground goes on to fetch the full module and the editor's help, but only after this moment. */
const NOTE_FIRST_PICTURE = `new MutationObserver(() => (globalThis.drawnAt ??= performance.now()))
  .observe(document, { subtree: true, attributeFilter: ["data-frame"] })`;

/** An embed's canvas is in a shadow root, which that observer cannot see into, so there everything counts. */
const FETCHED = `performance.getEntries()
  .filter(({ entryType, startTime }) => /resource|navigation/.test(entryType) && !(startTime >= globalThis.drawnAt))
  .map(({ name }) => name)`;

/** Counts the files of `site` that the page at `address` asks for. */
export async function kilobytesToPicture(page: Page, site: string, address: string): Promise<number> {
  await page.addInitScript(NOTE_FIRST_PICTURE);
  await page.goto(address);
  await page.waitForSelector("canvas[data-frame]");
  // Only a request that has finished is listed.
  await page.waitForLoadState("networkidle");
  const urls = new Set((await page.evaluate<string[]>(FETCHED)).filter((url) => url.startsWith(site)));
  if (![...urls].some((url) => url.endsWith(".wasm"))) throw new Error("the renderer is not among the downloads");
  const weigh = async (url: string): Promise<number> =>
    gzipSync(await (await fetch(url)).arrayBuffer(), { level: 9 }).length;
  return (await Promise.all([...urls].map(weigh))).reduce((sum, size) => sum + size) / 1000;
}
