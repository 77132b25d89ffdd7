// Driving the playground in a page, for the groups that time it.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { initSync, Session, type View } from "../pkg/full/mdl.js";

export interface Script {
  source: string;
  files?: Record<string, Uint8Array>;
  view?: View;
}

let links = 0;

/** The fragment of a link to a script. Each has a name of its own, by which the page is seen to have opened it. */
export function linkTo({ source, files = {}, view = {} }: Script): { name: string; fragment: string } {
  initSync({ module: readFileSync("pkg/full/mdl_bg.wasm") });
  const [session, name] = [new Session(), `script ${++links}`];
  for (const [file, bytes] of Object.entries(files)) session.setFile(file, bytes);
  session.load(source);
  const fragment = session.writeLink(name, 0, view);
  session.free();
  return { name, fragment };
}

/** Runs in every page. It notes when a canvas is painted, when a key goes down, and each task of over 50 ms. */
const PROBES = `{
  const probes = (globalThis.probes = { paints: [], keys: [], longTasks: [] });
  const context = CanvasRenderingContext2D.prototype, { drawImage } = context;
  context.drawImage = function (...parts) {
    drawImage.apply(this, parts);
    if (!this.canvas.matches(".picture")) return;
    probes.paints.push(performance.now());
    probes.onpaint?.();
  };
  probes.painted = (count) => new Promise((resolve) => {
    probes.onpaint = () => probes.paints.length >= count && resolve();
    probes.onpaint();
  });
  addEventListener("keydown", ({ timeStamp }) => probes.keys.push(timeStamp), true);
  new PerformanceObserver((list) => probes.longTasks.push(...list.getEntries().map((task) => task.duration)))
    .observe({ type: "longtask" });
}`;

export async function addProbes(page: Page): Promise<void> {
  await page.addInitScript(PROBES);
}

/** Opens the playground, and waits until the full module and the editor's help have taken over. */
export async function openPlayground(page: Page, site: string): Promise<void> {
  await addProbes(page);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(site);
  await page.evaluate("navigator.serviceWorker.ready");
  await page.getByRole("button", { name: "Editor commands" }).waitFor();
}

/** Shows a script in the open playground, paused, with the caret at its end. */
export async function show(page: Page, script: Script): Promise<void> {
  const { name, fragment } = linkTo(script);
  await page.evaluate(`location.hash = ${JSON.stringify(fragment)}`);
  await page.locator(`canvas[aria-label^="${name},"]`).waitFor({ state: "attached" });
  await page.getByRole("textbox", { name: "MDL source" }).press("ControlOrMeta+End");
  await page.waitForTimeout(300);
}

/** The milliseconds from each key's own time stamp to the painting of the picture that it leads to. */
export async function pressKeys(page: Page, keys: string[]): Promise<number[]> {
  const delays: number[] = [];
  for (const key of keys) {
    const before = await page.evaluate<number>("probes.paints.length");
    await page.keyboard.press(key);
    // A fast typist's pace, uneven so that keys fall at every point between two frames. Asking the page anything
    // sooner would be work that a visitor's key press does not have.
    await new Promise((resolve) => setTimeout(resolve, 70 + 17 * Math.random()));
    delays.push(
      await page.evaluate(`probes.painted(${before + 1}).then(() => probes.paints[${before}] - probes.keys.at(-1))`),
    );
  }
  return delays;
}

/** The longest main-thread task since this was last asked, or 0 if none took over 50 ms. */
export async function longestTask(page: Page): Promise<number> {
  await page.waitForTimeout(100);
  return page.evaluate("Math.max(0, ...probes.longTasks.splice(0))");
}

export function percentile(values: number[], share: number): number {
  return [...values].sort((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? 0;
}
