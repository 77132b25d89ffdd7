// What the site's pages may run, and whom they may call.
import { readFileSync } from "node:fs";
import { BALL, button, expect, expectPicture, expectSource, openWith, SLIDE, share, test } from "./support.js";

const LINK = readFileSync("tests/links/v1-sphere.txt", "utf8").trim();

/** Whether a script in the page can fetch from the test's second site, which allows CORS. */
function reaches(page, elsewhere) {
  return page.evaluate(
    (url) =>
      fetch(url).then(
        ({ ok }) => ok,
        () => false,
      ),
    elsewhere.put("other.txt", "other"),
  );
}

test("the page keeps to its Content Security Policy, which stops a script that is slipped in", async ({
  page,
  site,
}) => {
  await page.addInitScript(() => {
    globalThis.refused = [];
    addEventListener("securitypolicyviolation", (event) => refused.push(event.effectiveDirective));
  });
  await openWith(page, site, BALL);
  await expectPicture(page, BALL);
  for (const name of ["Examples", "Reference", "Documents", "Share"]) {
    await button(page, name).click();
    await button(page, "Close").click();
  }
  await page.evaluate(() => document.body.append(Object.assign(document.createElement("script"), { text: "ran = 1" })));
  await expect.poll(() => page.evaluate(() => [globalThis.ran, refused])).toEqual([undefined, ["script-src-elem"]]);
});

for (const path of ["", `#${LINK}`, `embed.html#${LINK}`, "notes.html"]) {
  test(`/${path.slice(0, 14)} can reach no other host`, async ({ page, site, elsewhere }) => {
    await page.goto(elsewhere.put("control.html", ""));
    expect(await reaches(page, elsewhere)).toBe(true);
    await page.goto(site + path);
    await expect(page.locator("canvas").first()).toHaveAttribute("data-frame");
    expect(await reaches(page, elsewhere)).toBe(false);
  });
}

for (const path of ["", "embed.html"]) {
  test(`/${path}#url= reaches another host only until it has opened`, async ({ page, site, elsewhere }) => {
    await page.goto(`${site}${path}#url=${elsewhere.put("ball.mdl", BALL)}`);
    await expectPicture(page, BALL);
    expect(await reaches(page, elsewhere)).toBe(false);
    await page.goto(`${site}${path}#url=${elsewhere.put("slide.mdl", SLIDE)}`);
    await expect(() => expectPicture(page, SLIDE)).toPass();
    expect(await reaches(page, elsewhere)).toBe(false);
  });
}

test("a #url= pasted over a draft opens, and Back returns to the draft", async ({ page, site, elsewhere }) => {
  await openWith(page, site, SLIDE);
  await page.goto(`${site}#url=${elsewhere.put("ball.mdl", BALL)}`);
  await expect(page.getByLabel("Document name")).toHaveValue("ball");
  await page.goBack();
  await expectSource(page, SLIDE);
});

test("a script that is typed, linked or written in a page fetches none of the files that it names", async ({
  page,
  site,
  elsewhere,
}) => {
  const source = `${BALL}mesh :tri.obj\nmesh "${elsewhere.url}tri.obj"\n`;
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await openWith(page, site, source);
  await expectPicture(page, source);
  await page.goto(await share(page).then((link) => link.replace("#", "embed.html#")));
  await expectPicture(page, source);
  await page.goto(elsewhere.page(`<mdl-scene>${source}</mdl-scene>`));
  await expectPicture(page, source);
  expect(requests.filter((url) => url.endsWith("tri.obj"))).toEqual([]);
});
