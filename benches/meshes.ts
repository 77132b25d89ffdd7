// Scrubbing and typing in the playground, with a mesh of 100,000 triangles and with one of a million.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { onSite } from "./browser.ts";
import type { Group } from "./measure.ts";
import { digits, longestTask, openPlayground, percentile, pressKeys, quiet, show, taskRow } from "./playground.ts";
import { arrange, ring } from "./scenes.ts";

/** Gives the open script the file that it asks for, as a visitor would. */
async function supply(page: Page, name: string, contents: string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "mdl-bench-"));
  writeFileSync(join(folder, name), contents);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByText("Choose…").click()]);
  await chooser.setFiles(join(folder, name));
  await page.getByText("The script needs").waitFor({ state: "hidden", timeout: 120_000 });
  await page.getByText("Saved", { exact: true }).waitFor();
  await quiet(page);
  rmSync(folder, { recursive: true });
}

export const group: Group = {
  title: "key press to pixels with a large mesh, the median, where the peer is 30 frames a second",
  run: () =>
    onSite(async function* (page, site) {
      await openPlayground(page, site);
      for (const model of [ring("100,000", 250, 200), ring("1,000,000", 1000, 500)]) {
        const { source, files } = arrange(model, 500, 500, "phong");
        await show(page, { source: `${source}\nbox 0 90 0 40 40 4` });
        await supply(page, "ring.obj", files["ring.obj"] ?? "");
        await longestTask(page);
        await page.evaluate("probes.filesSent = 0");

        const row = { peer: 33, unit: "ms", goal: 1, detail: "" } as const;
        await page.getByRole("slider", { name: "Frame" }).focus();
        const scrubbing = await pressKeys(page, Array(20).fill("ArrowRight"));
        yield { ...row, name: `scrub, ${model.name}`, ours: percentile(scrubbing, 0.5) };
        await page.getByRole("textbox", { name: "MDL source" }).press("ControlOrMeta+End");
        yield { ...row, name: `type, ${model.name}`, ours: percentile(await pressKeys(page, digits(20)), 0.5) };
        if (await page.evaluate("probes.filesSent")) throw new Error("an edit sent the mesh to a worker again");
        yield taskRow(`both, ${model.name}`, await longestTask(page));
      }
    }),
};
