import { cpSync } from "node:fs";
import { join } from "node:path";
import { expectPicture, TRIANGLE_OBJ, test } from "./support.js";

test("loadScene works in a page, with no bundler", async ({ page, elsewhere }) => {
  for (const folder of ["pkg/lib", "pkg/full"]) cpSync(folder, join(elsewhere.folder, folder), { recursive: true });
  const html = `<!doctype html><canvas class="picture" width="500" height="500"></canvas>
    <script type="importmap">{ "imports": { "mdl-playground": "./pkg/lib/browser.js" } }</script>
    <script type="module">
      import { loadScene } from "mdl-playground";
      const files = { "a.obj": new TextEncoder().encode(${JSON.stringify(TRIANGLE_OBJ)}) };
      const { width, height, data } = (await loadScene("mesh :a.obj", { files })).render(0);
      document.querySelector("canvas").getContext("2d").putImageData(new ImageData(data, width, height), 0, 0);
    </script>`;
  await page.goto(elsewhere.put("api.html", html));
  await expectPicture(page, "mesh :a.obj", { files: { "a.obj": TRIANGLE_OBJ } });
});
