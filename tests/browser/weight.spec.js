// What a visitor downloads before the first picture, gzipped as a static host would send it.
import { gzipSync } from "node:zlib";
import { BALL, expect, test } from "./support.js";

test.skip(Boolean(process.env.MDL_QUICK), "a quick build is not made small");

async function kilobytes(page, site, address) {
  const bodies = [];
  page.on("response", (response) => response.url().startsWith(site) && bodies.push(fetch(response.url())));
  // The playground goes on to fetch the full module, but only after this moment.
  await page.addInitScript(() => {
    const original = fetch;
    const drawn = () => document.querySelector("canvas[data-frame]");
    globalThis.fetch = (...request) => (drawn() ? new Promise(() => {}) : original(...request));
  });
  await page.goto(address);
  await expect(page.locator("canvas")).toHaveAttribute("data-frame");
  const sizes = await Promise.all(
    bodies.map(async (body) => gzipSync(await (await body).arrayBuffer(), { level: 9 }).length),
  );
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
