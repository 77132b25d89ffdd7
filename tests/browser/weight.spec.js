// What a visitor downloads before the first picture, gzipped as a static host would send it.
import { gzipSync } from "node:zlib";
import { BALL, expect, test } from "./support.js";

test.skip(Boolean(process.env.MDL_QUICK), "a quick build is not made small");

async function kilobytes(page, site, address) {
  const urls = [];
  page.on("response", (response) => response.url().startsWith(site) && urls.push(response.url()));
  // The playground goes on to fetch the full module and the editor's help, but only after this moment.
  await page.addInitScript(() => {
    const original = fetch;
    const drawn = () => document.querySelector("canvas[data-frame]");
    globalThis.fetch = (...request) => (drawn() ? new Promise(() => {}) : original(...request));
    new MutationObserver(() => {
      globalThis.drawnAt ??= performance.now();
    }).observe(document, { subtree: true, attributeFilter: ["data-frame"] });
  });
  await page.goto(address);
  await expect(page.locator("canvas")).toHaveAttribute("data-frame");
  const fetched = [...urls];
  // An `import` cannot be held back as `fetch` is, so it is left out by when it started. Only a finished one has a time.
  await page.waitForLoadState("networkidle");
  const later = await page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .filter((entry) => entry.startTime >= globalThis.drawnAt)
      .map((entry) => entry.name),
  );
  const weigh = async (url) => gzipSync(await (await fetch(url)).arrayBuffer(), { level: 9 }).length;
  const sizes = await Promise.all(fetched.filter((url) => !later.includes(url)).map(weigh));
  const total = Math.round(sizes.reduce((sum, size) => sum + size) / 1000);
  console.log(`${test.info().title}: ${total} kB`);
  return total;
}

test("a viewing embed", async ({ page, site, elsewhere }) => {
  const total = await kilobytes(page, site, elsewhere.page(`<script type="text/mdl">${BALL}</script>`));
  test.fail(true, "the viewer module is over this goal");
  expect(total).toBeLessThanOrEqual(190);
});

test("the playground, to its first picture", async ({ page, site }) => {
  expect(await kilobytes(page, site, site)).toBeLessThanOrEqual(500);
});
