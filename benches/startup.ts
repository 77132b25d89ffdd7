// From asking for a page to its first picture, with nothing cached, over the loopback.
import { onSite } from "./browser.ts";
import type { Group } from "./measure.ts";
import { addProbes, linkTo, longScript } from "./playground.ts";

const BALL = "sphere 250 250 0 100";

export const group: Group = {
  title: "a first visit to its first picture, the best of three, where the peer is one second",
  run: () =>
    onSite(async function* (first, site) {
      const embeds = (count: number): string =>
        `<script src="${site}embed.js" async></script><style>mdl-scene { float: left; width: 100px }</style>
        ${`<mdl-scene>${BALL}</mdl-scene>`.repeat(count)}`;
      const visits = [
        { name: "1 embed", path: "page.html", html: embeds(1), pictures: 1 },
        { name: "10 embeds", path: "page.html", html: embeds(10), pictures: 10 },
        { name: "embed in a frame", path: `embed.html#${linkTo({ source: BALL }).fragment}`, pictures: 1 },
        { name: "playground", path: "", pictures: 1 },
        ...[2000, 20_000].map((lines) => ({
          name: `link to ${lines.toLocaleString("en")} lines`,
          path: `#${linkTo({ source: longScript(lines) }).fragment}`,
          pictures: 1,
        })),
      ];
      for (const { name, path, pictures, ...visit } of visits) {
        let ours = Infinity;
        for (let turn = 0; turn < 3; turn++) {
          const page = await (first.context().browser() ?? first.context()).newPage();
          if ("html" in visit)
            await page.route(site + path, (route) => route.fulfill({ contentType: "text/html", body: visit.html }));
          await addProbes(page);
          await page.goto(site + path);
          ours = Math.min(
            ours,
            await page.evaluate<number>(`probes.painted(${pictures}).then(() => probes.paints[${pictures - 1}])`),
          );
          await page.close();
        }
        yield { name, ours, peer: 1000, unit: "ms", goal: 1, detail: "" };
      }
    }),
};
