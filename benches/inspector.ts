// Each view of the inspector in the playground, from an edit until it has caught up, at two sizes of script.
import type { Inspection } from "../pkg/full/mdl.js";
import { onSite } from "./browser.ts";
import { type Group, NEARLY_LINEAR } from "./measure.ts";
import { digits, longestTask, longScript, openPlayground, show, taskRow, timeKey } from "./playground.ts";

const VIEWS: Record<string, Inspection> = {
  pixel: { tab: "pixel", pixel: [37, 91] },
  steps: { tab: "step" },
  overdraw: { tab: "pipeline", show: "overdraw" },
  "no z-buffer": { tab: "pipeline", zBuffer: false },
  "z-buffer replay": { tab: "replay", algorithm: "zBuffer" },
  "scan-line replay": { tab: "replay", algorithm: "scanlineVisibility" },
  colours: { tab: "colors", quantizer: "medianCut" },
  tokens: { tab: "tokens" },
  tree: { tab: "tree" },
  operations: { tab: "operations" },
  symbols: { tab: "symbols" },
};

export const group: Group = {
  title: "an edit with the inspector open on 20,000 lines, beside ten times one on 2,000",
  run: () =>
    onSite(async function* (page, site) {
      await openPlayground(page, site);
      let longest = 0;
      async function edit(lines: number, inspect: Inspection): Promise<number> {
        await show(page, { source: longScript(lines), view: { inspect } });
        await longestTask(page);
        const times: number[] = [];
        for (const key of digits(2)) times.push(await timeKey(page, key));
        longest = Math.max(longest, await longestTask(page));
        if (await page.getByRole("alert").count()) throw new Error(await page.getByRole("alert").innerText());
        return Math.min(...times);
      }
      for (const [name, inspect] of Object.entries(VIEWS)) {
        const [tenth, ours] = [await edit(2000, inspect), await edit(20_000, inspect)];
        yield { name, ours, peer: 10 * tenth, unit: "ms", goal: NEARLY_LINEAR, detail: "" };
      }
      yield taskRow("in any view", longest);
    }),
};
