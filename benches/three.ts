// Raster frames beside three.js on SwiftShader, both in one Chromium page. three-page.ts is what runs there.
import { createServer } from "vite";
import { inChromium } from "./browser.ts";
import type { Group, Row } from "./measure.ts";

/** Browsers blur their clock unless a page is isolated. */
const headers = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

export const group: Group = {
  title: "a frame with its pixels read back, beside three.js on SwiftShader, which may use every core",
  async *run() {
    const server = await createServer({
      configFile: false,
      logLevel: "error",
      optimizeDeps: { noDiscovery: true },
      server: { host: "127.0.0.1", port: 0, headers, watch: null, hmr: false },
    });
    const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
    yield* inChromium(await server.listen(), args, async function* (page, site) {
      await page.goto(`${site}benches/three.html`);
      const next = (): Promise<Row | undefined> =>
        page.evaluate("import('/benches/three-page.ts').then((it) => it.next())");
      for (let row = await next(); row; row = await next()) yield row;
    });
  },
};
