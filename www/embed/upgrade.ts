// Finds scripts that were written as code blocks or script elements, and puts an <mdl-scene> in the place of each.
import { collect } from "./options.ts";

/** How documentation generators write a fenced `mdl` block. docs/embedding.md says which writes what. */
const FENCES = "pre > code.language-mdl, pre > code.mdl, pre.mdl, .highlight-mdl pre, .language-mdl pre";
const SCRIPTS = 'script[type="text/mdl"]';

function replace(old: Element, source: string, attributes: Record<string, string>): void {
  const scene = document.createElement("mdl-scene");
  for (const [name, value] of Object.entries(attributes)) scene.setAttribute(name, value);
  if (old.id) scene.id = old.id;
  scene.textContent = source;
  old.replaceWith(scene);
}

function upgrade(found: Element): void {
  if (!found.isConnected || found.closest("mdl-scene")) return;
  if (found.matches(SCRIPTS)) {
    const options = collect((name) => found.getAttribute(`data-${name}`));
    replace(found, found.textContent, options);
    return;
  }
  const block = found.closest("div.highlight-mdl, div.language-mdl") ?? found.closest("pre") ?? found;
  // nbconvert leaves the fence's name as the first line.
  const source = (found.querySelector("code") ?? found).textContent.replace(/^mdl\n/, "");
  replace(block, source, { fenced: "" });
}

/** Upgrades what is on the page, and whatever is added to it later. */
export function upgradeBlocks(): void {
  const selector = `${FENCES}, ${SCRIPTS}`;
  const search = (root: Element): void => {
    for (const found of root.matches(selector) ? [root] : root.querySelectorAll(selector)) upgrade(found);
  };
  // With no <body> tag, the scripts at the top of a page land in its head, where nothing is shown.
  document.body.prepend(...document.head.querySelectorAll(SCRIPTS));
  search(document.documentElement);
  new MutationObserver((changes) => {
    for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes])) if (node instanceof Element) search(node);
  }).observe(document.documentElement, { childList: true, subtree: true });
}
