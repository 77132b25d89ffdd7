// From a key press in the playground's editor to new pixels on its canvas, beside one frame of a 60 Hz screen.
import { preview } from "vite";
import { inChromium, LOCAL_SITE } from "./browser.ts";
import type { Group, Row } from "./measure.ts";
import { arrange, few, many } from "./scenes.ts";

const KEYS = 60;

/** Runs in the page. Settles with the milliseconds from the next key to the next painting of a canvas. */
const NEXT_DELAY = `void (globalThis.delay = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
  const context = CanvasRenderingContext2D.prototype, { drawImage } = context;
  context.drawImage = function (...parts) {
    (context.drawImage = drawImage).apply(this, parts);
    resolve(performance.now() - timeStamp);
  };
}, { once: true, capture: true })))`;

const pasting = (text: string): string => `{
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", ${JSON.stringify(text)});
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}`;

export const group: Group = {
  title: "key press to pixels, the 95th percentile, where the peer is one 60 Hz frame",
  async *run() {
    yield* inChromium(await preview(LOCAL_SITE), ["--disable-gpu"], async function* (page, site): AsyncIterable<Row> {
      await page.goto(site);
      for (const model of [few(), many()]) {
        // A still, so that only a key causes a painting, at the course's own number of steps.
        const { name, source } = arrange(model, 500, 500, "phong");
        const still = source.replace(/^(frames|vary|step) .*$/gm, "");
        // Pasted, since Playwright's `fill` makes the browser insert thousands of lines one at a time.
        await page.getByRole("textbox", { name: "MDL source" }).press("ControlOrMeta+a");
        await page.evaluate(pasting(`${still}\nset turn 1`));
        await page.waitForTimeout(1000);
        const delays: number[] = [];
        for (let key = 0; key < KEYS; key++) {
          await page.evaluate(NEXT_DELAY);
          await page.keyboard.press(key % 2 ? "Backspace" : String(1 + (key % 9)));
          delays.push(await page.evaluate<number>("globalThis.delay"));
        }
        const percentile = (share: number): number => delays.sort((a, b) => a - b)[Math.floor(share * KEYS)] ?? 0;
        const detail = `median ${percentile(0.5).toFixed(1)} ms`;
        yield { name, ours: percentile(0.95), peer: 16, unit: "ms", goal: 1, detail };
      }
    });
  },
};
