import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { crc32, deflateRawSync } from "node:zlib";
import {
  BALL,
  button,
  documentNames,
  download,
  drop,
  expect,
  expectPicture,
  expectSource,
  frameSlider,
  HOSTILE,
  openWith,
  SLIDE,
  setSource,
  share,
  TRIANGLE_OBJ,
  test,
} from "./support.js";

const WITH_MESH = `${SLIDE}mesh :tri.obj\n`;
const FILES = { "tri.obj": TRIANGLE_OBJ };
const frozen = (name) => readFileSync(`tests/links/${name}.txt`, "utf8").trim();

async function openMeshScene(page, site, name = "robot", source = WITH_MESH) {
  await openWith(page, site, BALL);
  await drop(page, { [`${name}.mdl`]: source, ...FILES, "unused.obj": "# private" });
  await expect(frameSlider(page)).toHaveAttribute("max", "9");
  await frameSlider(page).fill("4");
}

test("a link gives a stranger the same pixels, and `mdl link` prints the same link", async ({
  page,
  site,
  browser,
  elsewhere,
}) => {
  await openMeshScene(page, site);
  const link = await share(page);
  await expect(page.getByRole("dialog")).toContainText(`${link.length} characters`);
  expect(link.split("#")[1]).toMatch(/^s=[\w.-]+[0-9a-f]$/);

  const stranger = await browser.newPage();
  await stranger.goto(link);
  await expectSource(stranger, WITH_MESH);
  await expectPicture(stranger, WITH_MESH, { frame: 4, files: FILES });
  await stranger.close();

  elsewhere.put("robot.mdl", WITH_MESH);
  elsewhere.put("tri.obj", TRIANGLE_OBJ);
  const mdl = join(process.env.CARGO_TARGET_DIR ?? "target", "debug/mdl");
  const args = ["link", join(elsewhere.folder, "robot.mdl"), "--base", site, "--frame", "4"];
  expect(execFileSync(mdl, args, { encoding: "utf8" }).trim()).toBe(link);
});

test("a frozen link opens with its files, frame and view, and shares them on", async ({ page, site }) => {
  const source = "frames 10\nvary turn 0 9 0 1\nmove 250 250 0\nrotate z 90 turn\nmesh :parts/tri.obj\n";
  const files = { "parts/tri.obj": "v 0 0 0\nv 200 0 0\nv 0 100 0\nf 1 2 3\n" };
  const expected = { frame: 7, files, view: { shading: "wireframe" } };
  await page.goto(`${site}#${frozen("v1-everything")}`);
  await expectPicture(page, source, expected);
  await expect(page.getByLabel("Document name")).toHaveValue("Dreieck △");
  const link = await share(page);
  await page.goto("about:blank");
  await page.goto(link);
  await expectPicture(page, source, expected);
});

test("a link never overwrites a draft, and edits to it survive a reload", async ({ page, site }) => {
  await openWith(page, site, SLIDE);
  await page.goto(`${site}#${frozen("v1-sphere")}`);
  await expectSource(page, BALL);
  const entries = await page.evaluate(() => history.length);
  await setSource(page, BALL);
  await page.keyboard.type("// mine");
  expect(await page.evaluate(() => history.length)).toBe(entries);
  await page.reload();
  await expectSource(page, `${BALL}// mine`);
  expect(await documentNames(page)).toEqual(["ball", "welcome"]);
  await page.goBack();
  await expectSource(page, SLIDE);
});

test("a cut or damaged link says so, and shows no other scene", async ({ page, site }) => {
  await openWith(page, site, SLIDE);
  const whole = frozen("v1-sphere");
  for (const [fragment, message] of [
    [whole.slice(0, -12), "cut off"],
    [whole.replace(/(?<=^.{12})./, "~"), "damaged"],
  ]) {
    await page.goto(`${site}#${fragment}`);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(page.locator(".cm-placeholder")).toBeVisible();
  }
  await button(page, "Go to my work").click();
  await expectSource(page, SLIDE);
});

test("a link whose checksum is right is still refused if it will not inflate, or inflates too far", async ({
  page,
  site,
}) => {
  const whole = deflateRawSync("s\x03pop");
  for (const [packed, message] of [
    [whole.subarray(0, -2), "damaged"],
    [deflateRawSync(Buffer.alloc(200 << 20)), "at most 32 MB"],
    [deflateRawSync('v\x0e{"size":"big"}'), "damaged"],
  ]) {
    const data = packed.toString("base64url");
    await page.goto(`${site}#s=1.${data}.${crc32(data).toString(16).padStart(8, "0")}`);
    await expect(page.getByRole("alert")).toContainText(message);
  }
});

test("a percent-encoded link with a full stop after it still opens", async ({ page, site }) => {
  await page.goto(`${site}#${frozen("v1-sphere").replace("=", "%3D")}.`);
  await expectPicture(page, BALL);
});

test("the dialog warns past what chat tools carry", async ({ page, site }) => {
  await openWith(page, site, BALL);
  for (const [bytes, warning] of [
    [10, /^$/],
    [1800, /Discord/],
    [4000, /Download HTML/],
  ]) {
    await setSource(page, `${BALL}// ${randomBytes(bytes).toString("hex")}`);
    await share(page);
    await expect(page.locator(".callout")).toHaveText(warning);
    await page.keyboard.press("Escape");
  }
});

test("#url= fetches a script and the files beside it, with no cookies and nothing above its folder", async ({
  page,
  site,
  elsewhere,
  context,
}) => {
  const source = "frames 3\nsphere 60 60 0 40\nif (frame == 2) { mesh :tri }\nmesh :../secret.obj\n";
  const address = elsewhere.put("week 1/scene.mdl", source);
  elsewhere.put("week 1/tri.obj", TRIANGLE_OBJ);
  elsewhere.put("secret.obj", TRIANGLE_OBJ);
  await context.addCookies([{ name: "session", value: "1", url: elsewhere.url }]);
  const requests = [];
  elsewhere.server.on("request", (request) => requests.push(request));

  await page.goto(`${site}#url=${address}`);
  await expect(frameSlider(page)).toHaveAttribute("max", "2");
  await frameSlider(page).fill("2");
  await expectPicture(page, source, { frame: 2, files: FILES });
  expect(requests.filter(({ url, headers }) => headers.cookie || !url.startsWith("/week%201/"))).toEqual([]);
});

test("#url= refuses what is missing, too large or not on the web", async ({ page, site, elsewhere }) => {
  const cases = [
    [`${elsewhere.url}none.mdl`, "No script could be fetched"],
    [encodeURIComponent(elsewhere.put("huge.mdl", Buffer.alloc(33 << 20, 32))), "at most 32 MB"],
    ["data:text/plain,pop", "must start with https://"],
  ];
  for (const [address, message] of cases) {
    await page.goto(`${site}#url=${address}`);
    await expect(page.getByRole("alert")).toContainText(message);
  }
});

test("the downloaded page plays from file:// with no network, and its text stays text", async ({
  page,
  site,
  context,
  elsewhere,
}) => {
  const source = `${WITH_MESH}// ${HOSTILE}\n`;
  await openMeshScene(page, site, "robot", source);
  await page.getByLabel("Document name").fill(HOSTILE);
  await share(page);
  await page.getByRole("radio", { name: "Editable demo" }).check();
  await page.getByLabel("Alt text").fill(HOSTILE);
  const { bytes } = await download(page, "Download HTML");
  expect(bytes.toString()).not.toContain("unused.obj");
  elsewhere.put("saved.html", bytes);

  await context.setOffline(true);
  await page.goto(pathToFileURL(join(elsewhere.folder, "saved.html")).href);
  await expectPicture(page, source, { frame: 4, files: FILES });
  await frameSlider(page).fill("9");
  await expectPicture(page, source, { frame: 9, files: FILES });
  await expectSource(page, source);
  await expect(page.getByRole("heading")).toHaveText(HOSTILE);
  await expect(page.locator("img")).toHaveCount(0);
});
