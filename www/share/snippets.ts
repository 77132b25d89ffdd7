// Text to paste into another site. The browser writes the HTML, so everything in it is properly escaped.
import { splitComment, type Written, writeComment } from "../embed/options.ts";
import { toViewOptions } from "../embed/view-options.ts";
import type { Scene } from "../player/state.ts";
import { h } from "../ui/dom.ts";

export interface Embedding {
  scene: Scene;
  fragment: string;
  options: Written;
  playground: string;
  size: { width: number; height: number };
}

/** Heights in styles/embed.css, from which an iframe's is worked out. */
const BAR_HEIGHT = 46;
const KNOB_HEIGHT = 32;
const INSPECTOR_HEIGHT = 480;

function loader({ playground }: Embedding): string {
  return h("script", { src: new URL("embed.js", playground).href, async: true }).outerHTML;
}

/** One line, since Markdown breaks an element that has a blank line in it. */
function element({ options, fragment }: Embedding): string {
  return h("mdl-scene", { ...options, link: fragment }).outerHTML;
}

function iframe({ scene, fragment, options, playground, size }: Embedding): string {
  const knobs = options.knobs?.split(",").length ?? 0;
  const controls = (options.mode === "picture" && knobs === 0 ? 0 : BAR_HEIGHT) + knobs * KNOB_HEIGHT;
  const isInspected = scene.view.inspect && options.mode !== "picture";
  const [picture, inspector] = [Math.min(size.height, 600), isInspected ? INSPECTOR_HEIGHT : 0];
  return h("iframe", {
    src: new URL(`embed.html?${new URLSearchParams(options)}#${fragment}`, playground).href,
    title: options.alt ?? scene.name,
    width: options.mode === "editor" || isInspected ? "100%" : size.width,
    height: (options.mode === "editor" ? picture + inspector : Math.max(picture, inspector)) + controls,
    style: "max-width: 100%; border: 0",
    loading: "lazy",
    sandbox: "allow-scripts allow-popups allow-popups-to-escape-sandbox",
  }).outerHTML;
}

/** A code block that stays readable wherever embed.js is absent. It cannot carry files, so those take the element. */
function markdown(embedding: Embedding): string {
  const { scene, options } = embedding;
  if (scene.files.size > 0) return `<div>${element(embedding)}</div>`;
  const [viewOptions, rest] = toViewOptions(scene.view);
  const written = { ...options, ...viewOptions };
  if (scene.frame > 0) written.frame = String(scene.frame);
  if (Object.keys(rest).length > 0) written.view = JSON.stringify(rest);
  const body = `${writeComment(written)}\n${splitComment(scene.source).source.trimEnd()}`;
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}mdl\n${body}\n${fence}`;
}

export const SNIPPETS = {
  Script: {
    note: "For pages that may run scripts.",
    write: (embedding: Embedding): string => `${loader(embedding)}\n${element(embedding)}`,
  },
  Iframe: { note: "For sites that strip scripts, such as Canvas.", write: iframe },
  Markdown: {
    note: "The script line is needed once a page.",
    write: (embedding: Embedding): string => `${markdown(embedding)}\n\n${loader(embedding)}`,
  },
};
