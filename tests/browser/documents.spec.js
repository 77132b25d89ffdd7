import {
  BALL,
  button,
  documentNames,
  download,
  drop,
  editor,
  expect,
  expectPicture,
  expectSource,
  openWith,
  reference,
  SLIDE,
  setSource,
  TRIANGLE_OBJ,
  test,
} from "./support.js";

const saved = (page) => expect(page.getByText("Saved", { exact: true })).toBeVisible();

test("the draft survives a reload straight after a key press, and is there in a new tab", async ({
  page,
  site,
  context,
}) => {
  await openWith(page, site, BALL);
  await page.keyboard.type("// note");
  await page.reload();
  await expectSource(page, `${BALL}// note`);
  await saved(page);
  const other = await context.newPage();
  await other.goto(site);
  await expectSource(other, `${BALL}// note`);
});

test("an edit made as the page unloads is rescued", async ({ page, site }) => {
  await openWith(page, site, BALL);
  await saved(page);
  // A transaction that never ends holds back every later write, as a slow disk would.
  await page.evaluate(async () => {
    const opening = indexedDB.open("mdl-playground");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const store = opening.result.transaction("documents", "readwrite").objectStore("documents");
    const spin = () => store.count().addEventListener("success", spin);
    spin();
  });
  await setSource(page, SLIDE);
  await page.reload();
  await expectSource(page, SLIDE);
  await saved(page);
  expect(await documentNames(page)).toEqual(["welcome"]);
});

test("two tabs on one document lose neither's edits", async ({ page, site, context }) => {
  await openWith(page, site, BALL);
  await saved(page);
  const other = await context.newPage();
  await other.goto(site);
  await expectSource(other, BALL);

  await setSource(page, `${BALL}// first`);
  await expect(page.locator(".mdl-comment")).toHaveText("// first");
  await setSource(other, `${BALL}// second`);
  await expect(other.getByRole("alert")).toContainText("another tab");
  await Promise.all([page.reload(), other.reload()]);
  await expectSource(page, `${BALL}// first`);
  await expectSource(other, `${BALL}// second`);
});

test("New leaves the draft in Documents, and Undo cannot reach back into it", async ({ page, site }) => {
  await openWith(page, site, BALL);
  await button(page, "Documents").click();
  await button(page, "New").click();
  await editor(page).click();
  await page.keyboard.type("pop");
  for (const _ of [1, 2, 3]) await page.keyboard.press("ControlOrMeta+z");
  await expect(page.locator(".cm-placeholder")).toBeVisible();
  await button(page, "Documents").click();
  await page.getByRole("button", { name: /^welcome/ }).click();
  await expectSource(page, BALL);
});

test("where storage is blocked, the page says so and offers the script", async ({ page, site }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  });
  await openWith(page, site, BALL);
  await expect(page.getByRole("alert")).toContainText("not being saved");
  await expectPicture(page, BALL);
  expect((await download(page, "Download the script")).bytes.toString()).toBe(BALL);
});

test("a dropped script opens as its own document, even as Windows saves it", async ({ page, site }) => {
  await openWith(page, site, SLIDE);
  const source = "// größe\nmesh :tri\n";
  const utf16 = Buffer.from(`\ufeff${source.replaceAll("\n", "\r\n")}`, "utf16le");
  await drop(page, { "robot.mdl": utf16, "tri.obj": TRIANGLE_OBJ });
  await expectSource(page, source);
  await expectPicture(page, source, { files: { "tri.obj": TRIANGLE_OBJ } });
  expect(await documentNames(page)).toEqual(["robot", "welcome"]);
});

test("a dropped mesh joins the script that asks for it, and stays after a reload", async ({ page, site }) => {
  await openWith(page, site, "mesh :tri\n");
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("tri");
  await drop(page, { "tri.obj": TRIANGLE_OBJ });
  await expectPicture(page, "mesh :tri", { files: { "tri.obj": TRIANGLE_OBJ } });
  await page.reload();
  await expectPicture(page, "mesh :tri", { files: { "tri.obj": TRIANGLE_OBJ } });
});

test("a mesh that nothing asks for gets a script that fits it to the picture", async ({ page, site }) => {
  await openWith(page, site, BALL);
  const files = { "my part.obj": "v 7 7 0\nv 7.1 7 0\nv 7 7.1 0\nf 1 2 3\n" };
  await drop(page, files);
  await expect(editor(page)).toContainText("my part.obj");
  const source = await editor(page).innerText();
  await expectPicture(page, source, { files });
  const lit = (await reference(source, { files })).data.filter((value, i) => i % 4 === 0 && value > 0).length;
  expect(lit).toBeGreaterThan(30_000);
  expect(await documentNames(page)).toEqual(["my part", "welcome"]);
});
