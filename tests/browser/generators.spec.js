// Fenced blocks, as documentation generators really write them.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { which } from "../../scripts/shell.ts";
import { editor, expect, expectPicture, expectSource, test } from "./support.js";

// A blank line and a `<`, since those are what Markdown and HTML damage.
const SOURCE = "frames 4\n\nif (frame < 3) { sphere (100 + 90 * frame) 250 0 80 }";
const BLOCK = `// embed: frame=2\n${SOURCE}`;
const MARKDOWN = `# Week 1\n\n\`\`\`mdl\n${BLOCK}\n\`\`\`\n\n\`\`\`python\nprint("left alone")\n\`\`\`\n`;

async function expectEmbed(scope) {
  await expectPicture(scope, SOURCE, { frame: 2 });
  await expectSource(scope, SOURCE);
}

test("a page built by Pandoc", async ({ page, elsewhere }) => {
  test.skip(!which("pandoc"), "install Pandoc: apt install pandoc");
  const input = `${MARKDOWN}\n${elsewhere.loader}\n`;
  await page.goto(
    elsewhere.put("week1.html", execFileSync("pandoc", ["--standalone", "-M", "title=Notes"], { input })),
  );
  await expectEmbed(page);
  await expect(page.locator("pre", { hasText: "left alone" })).toBeVisible();
});

test("a site built by MkDocs", async ({ page, site, elsewhere }) => {
  test.skip(!which("mkdocs"), "install MkDocs: apt install mkdocs");
  elsewhere.put("docs/index.md", MARKDOWN);
  const theme = "theme: { name: mkdocs, highlightjs: false }";
  elsewhere.put("mkdocs.yml", `site_name: Notes\n${theme}\nplugins: []\nextra_javascript: ["${site}embed.js"]\n`);
  execFileSync("mkdocs", ["build", "--quiet"], { cwd: elsewhere.folder });
  await page.goto(`${elsewhere.url}site/`);
  await expectEmbed(page);
  await expect(page.locator("pre", { hasText: "left alone" })).toBeVisible();
});

test("slides built by reveal.js, which adds them late, scales them and listens for keys", async ({
  page,
  elsewhere,
}) => {
  for (const file of ["reveal.js", "reveal.css", "plugin/markdown.js"])
    cpSync(`node_modules/reveal.js/dist/${file}`, `${elsewhere.folder}/${file}`);
  elsewhere.put("slides.md", `${MARKDOWN}\n---\n# Week 2\n`);
  const deck = `<div class="reveal"><div class="slides"><section data-markdown="slides.md"></section></div></div>
    <script src="reveal.js"></script><script src="plugin/markdown.js"></script>
    <script>Reveal.initialize({ plugins: [RevealMarkdown] })</script>`;
  await page.goto(elsewhere.page(deck, '<link rel="stylesheet" href="reveal.css">'));
  await expectEmbed(page);
  await editor(page).click();
  await expect(page.locator(".cm-editor")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type(" push");
  await expectSource(page, `${SOURCE} push`);
  expect(await page.evaluate(() => [Reveal.getTotalSlides(), Reveal.getIndices().h])).toEqual([2, 0]);
});

test("the markup of the other generators", async ({ page, elsewhere }) => {
  const text = BLOCK.replace("<", "&lt;");
  const markups = {
    sphinx: `<div class="highlight-mdl notranslate"><div class="highlight"><pre><span></span>${text}\n</pre></div></div>`,
    jekyll: `<div class="language-mdl highlighter-rouge"><div class="highlight"><pre><code>${text}</code></pre></div></div>`,
    mdBook: `<pre><div class="buttons"><button>Copy</button></div><code class="language-mdl hljs">${text}</code></pre>`,
    nbconvert: `<pre><code class="language-mdl">mdl\n${text}\n</code></pre>`,
  };
  await page.goto(elsewhere.page(Object.values(markups).join("")));
  await expect(page.locator("mdl-scene")).toHaveCount(4);
  for (const scene of await page.locator("mdl-scene").all()) {
    await scene.scrollIntoViewIfNeeded();
    await expectEmbed(scene);
  }
});
