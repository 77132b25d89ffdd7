// Fenced blocks, as documentation generators really write them.
import { execFileSync } from "node:child_process";
import { expect, expectPicture, expectSource, test } from "./support.js";

// A blank line and a `<`, since those are what Markdown and HTML damage.
const SOURCE = "frames 4\n\nif (frame < 3) { sphere (100 + 90 * frame) 250 0 80 }";
const BLOCK = `// embed: frame=2\n${SOURCE}`;
const MARKDOWN = `# Week 1\n\n\`\`\`mdl\n${BLOCK}\n\`\`\`\n\n\`\`\`python\nprint("left alone")\n\`\`\`\n`;

async function expectEmbed(scope) {
  await expectPicture(scope, SOURCE, { frame: 2 });
  await expectSource(scope, SOURCE);
}

test("a page built by Pandoc", async ({ page, elsewhere }) => {
  const input = `${MARKDOWN}\n${elsewhere.loader}\n`;
  await page.goto(
    elsewhere.put("week1.html", execFileSync("pandoc", ["--standalone", "-M", "title=Notes"], { input })),
  );
  await expectEmbed(page);
  await expect(page.locator("pre", { hasText: "left alone" })).toBeVisible();
});

test("a site built by MkDocs", async ({ page, site, elsewhere }) => {
  elsewhere.put("docs/index.md", MARKDOWN);
  const theme = "theme: { name: mkdocs, highlightjs: false }";
  elsewhere.put("mkdocs.yml", `site_name: Notes\n${theme}\nplugins: []\nextra_javascript: ["${site}embed.js"]\n`);
  execFileSync("mkdocs", ["build", "--quiet"], { cwd: elsewhere.folder });
  await page.goto(`${elsewhere.url}site/`);
  await expectEmbed(page);
  await expect(page.locator("pre", { hasText: "left alone" })).toBeVisible();
});

test("the markup of the other generators", async ({ page, elsewhere }) => {
  const text = BLOCK.replace("<", "&lt;");
  const markups = {
    sphinx: `<div class="highlight-mdl notranslate"><div class="highlight"><pre><span></span>${text}\n</pre></div></div>`,
    jekyll: `<div class="language-mdl highlighter-rouge"><div class="highlight"><pre><code>${text}</code></pre></div></div>`,
    mdBook: `<pre><div class="buttons"><button>Copy</button></div><code class="language-mdl hljs">${text}</code></pre>`,
    nbconvert: `<pre><code class="language-mdl">mdl\n${text}\n</code></pre>`,
    reveal: `<section style="transform: scale(0.6)"><pre><code class="mdl">${text}</code></pre></section>`,
  };
  await page.goto(elsewhere.page(Object.values(markups).join("")));
  await expect(page.locator("mdl-scene")).toHaveCount(5);
  for (const scene of await page.locator("mdl-scene").all()) {
    await scene.scrollIntoViewIfNeeded();
    await expectEmbed(scene);
  }
});
