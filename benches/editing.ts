// The playground's editor on a script of 2,000 lines and on one of 20,000.
import { onSite } from "./browser.ts";
import type { Group } from "./measure.ts";
import {
  digits,
  longestTask,
  longScript,
  openPlayground,
  percentile,
  pressKeys,
  quiet,
  show,
  taskRow,
  timeKey,
} from "./playground.ts";

/** An answer within this time feels immediate. */
const AT_ONCE = { peer: 100, unit: "ms", goal: 1 } as const;

export const group: Group = {
  title: "from a key to its result in a long script, where the peer is a tenth of a second",
  run: () =>
    onSite(async function* (page, site) {
      await openPlayground(page, site);
      const press = (key: string): Promise<void> => page.keyboard.press(key);
      for (const lines of [2000, 20_000]) {
        const size = `${lines.toLocaleString("en")} lines`;
        await show(page, { source: longScript(lines) });
        await longestTask(page);
        yield {
          ...AT_ONCE,
          name: `pixels, ${size}`,
          ours: percentile(await pressKeys(page, digits(10)), 0.5),
          detail: "",
        };
        await quiet(page);

        // To the end of `size`.
        for (const key of ["ArrowLeft", "ArrowLeft"]) await press(key);
        const completions: number[] = [];
        for (let turn = 0; turn < 3; turn++) {
          completions.push(await timeKey(page, "Control+Space"));
          await page.getByRole("option").first().waitFor();
          await press("Escape");
        }
        yield { ...AT_ONCE, name: `complete, ${size}`, ours: percentile(completions, 0.5), detail: "" };

        await press("F2");
        await page.getByLabel("New name").fill("girth");
        const andDrawn = { ...AT_ONCE, peer: 250, detail: "with the new picture, in a quarter of a second" };
        yield { ...andDrawn, name: `rename, ${size}`, ours: await timeKey(page, "Enter") };
        await page.getByText("girth").first().waitFor();
        yield { ...andDrawn, name: `format, ${size}`, ours: await timeKey(page, "ControlOrMeta+Shift+F") };
        yield taskRow(`all of those, ${size}`, await longestTask(page));
      }
    }),
};
