// What Vite needs to be taught to build the site.
import { readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";
import type { Plugin } from "vite";
import { filesUnder } from "../shell.ts";
import { FONT_PACKAGES, fontFolder } from "./fonts.ts";

/** Writes embed.js: a classic script at a fixed address, which imports the module whose name changes with each build. */
export function embedLoader(entry: string): Plugin {
  return {
    name: "embed-loader",
    generateBundle(_options, bundle) {
      const chunk = Object.values(bundle).find((file) => file.type === "chunk" && file.isEntry && file.name === entry);
      if (chunk?.type !== "chunk") return this.error(`there is no entry called ${entry}`);
      const source = `import(new URL(${JSON.stringify(chunk.fileName)}, document.currentScript.src).href);\n`;
      this.emitFile({ type: "asset", fileName: "embed.js", source });
    },
  };
}

/** Fills notes.html with the lessons in www/notes, in the order of their names. */
export function courseNotes(): Plugin {
  return {
    name: "course-notes",
    transformIndexHtml: (html) =>
      html.replace("<!-- notes -->", () => {
        const lessons = filesUnder("www/notes").map((file) => readFileSync(file, "utf8"));
        return new MarkdownIt({ html: true }).render(lessons.join("\n"));
      }),
  };
}

/** Vite lists the licences of the code that it bundles. The typefaces' licence must travel with them too. */
export function fontLicences(): Plugin {
  return {
    name: "font-licences",
    generateBundle() {
      const texts = Object.values(FONT_PACKAGES).map(({ family }) =>
        readFileSync(`${fontFolder(family)}/LICENSE`, "utf8"),
      );
      this.emitFile({ type: "asset", fileName: "licences/fonts.txt", source: texts.join("\n\n") });
    },
  };
}
