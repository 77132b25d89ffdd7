import AxeBuilder from "@axe-core/playwright";
import {
  button,
  documentsTab,
  drop,
  editor,
  expect,
  expectPicture,
  openWith,
  SLIDE,
  setSource,
  TRIANGLE_OBJ,
  test,
} from "./support.js";

async function expectUsable(page) {
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  const scope = (await page.getByRole("dialog").count()) > 0 ? page.getByRole("dialog") : page;
  const cutOff = await scope.locator("button:visible, input:visible, select:visible").evaluateAll((controls) =>
    controls
      .filter((control) => {
        const { left, right } = control.getBoundingClientRect();
        return left < 0 || right > innerWidth;
      })
      .map((control) => control.outerHTML),
  );
  expect(cutOff).toEqual([]);
}

for (const [colorScheme, width] of [
  ["light", 360],
  ["dark", 1280],
]) {
  test.describe(`${colorScheme}, ${width} px wide`, () => {
    test.use({ colorScheme, viewport: { width, height: 740 }, hasTouch: width < 500 });

    test("the timeline, the axes and the messages over the picture fit, and axe finds nothing", async ({
      page,
      site,
    }) => {
      await openWith(page, site, `${SLIDE}save a.png\nmesh :tri\n`);
      for (const name of ["Timeline", "Axes"]) await button(page, name).click();
      await page.getByRole("slider", { name: "k", exact: true }).fill("0.5");
      await expect(page.locator(".missing")).toBeVisible();
      await expect(page.locator(".snapshots button")).toHaveCount(1);
      await expectUsable(page);
    });

    test("every dialog fits, and axe finds nothing", async ({ page, site }) => {
      test.slow();
      await openWith(page, site, SLIDE);
      await drop(page, { "a script with a long name.mdl": `${SLIDE}mesh :tri`, "tri.obj": TRIANGLE_OBJ });
      await expect(editor(page)).toContainText(":tri");
      await setSource(page, SLIDE.replace("frames", "frames "));
      await page.getByRole("group", { name: "View" }).press("+");
      for (const [open, ready] of [
        [() => button(page, "Examples").click(), "li img"],
        [() => button(page, "Export…").click(), "form"],
        [() => documentsTab(page, "Files"), ".files li"],
        [() => documentsTab(page, "History").then(() => page.locator("summary").first().click()), "pre"],
        [() => documentsTab(page, "All documents").then(() => button(page, "Delete welcome").click()), "details"],
      ]) {
        await open();
        await expect(page.getByRole("dialog").locator(ready).first()).toBeVisible();
        await expectUsable(page);
        await page.keyboard.press("Escape");
      }
    });
  });
}

test("Tab reaches every control, and a dialog gives the focus back", async ({ page, site }) => {
  await openWith(page, site, SLIDE);
  await expectPicture(page, SLIDE);
  await button(page, "Timeline").press("Enter");
  await expect(page.getByRole("slider", { name: "k", exact: true })).toBeVisible();
  const pane = page.getByRole("region", { name: "Picture" });
  await page.getByRole("group", { name: "View" }).focus();
  for (const control of await pane.locator("button:visible, input:visible, select:visible").all()) {
    await page.keyboard.press("Tab");
    await expect(control).toBeFocused();
  }
  await button(page, "Examples").press("Enter");
  await expect(button(page, "Close")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(button(page, "Examples")).toBeFocused();
});
