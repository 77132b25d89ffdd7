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

/** Vite lists the licences of the code that it bundles. Those of the typefaces and the crates must travel too. */
export function otherLicences(): Plugin {
  return {
    name: "other-licences",
    generateBundle() {
      const texts = Object.values(FONT_PACKAGES).map(({ family }) =>
        readFileSync(`${fontFolder(family)}/LICENSE`, "utf8"),
      );
      this.emitFile({ type: "asset", fileName: "licences/fonts.txt", source: texts.join("\n\n") });
      this.emitFile({
        type: "asset",
        fileName: "licences/crates.txt",
        source: readFileSync("pkg/licences/crates.txt"),
      });
    },
  };
}

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  // CodeMirror writes its own style sheet into the page.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self'",
  "font-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
];

/** These take `#url=` links, which may name any host. www/share/connections.ts ends that once they have opened. */
const FETCHING_PAGES = ["/index.html", "/embed.html"];

/** The policy is in each page, because static hosts send no headers of ours. */
export function contentSecurityPolicy(): Plugin {
  return {
    name: "content-security-policy",
    transformIndexHtml(html, { path }) {
      const policy = [...POLICY, `connect-src 'self'${FETCHING_PAGES.includes(path) ? " https: http:" : ""}`];
      const tag = `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`;
      return html.replace(/<meta charset.*>/, (charset) => `${charset}\n    ${tag}`);
    },
  };
}
