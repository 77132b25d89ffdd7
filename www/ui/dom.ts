// Elements are built here and never from HTML text, so a script or a file name can only ever become a text node.

export type Child = Node | string | false | undefined;
/** Attributes, where `true` is an empty one and `false` none, and listeners under names such as `onclick`. */
export type Props = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  props: Props = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children.filter((child) => child !== undefined && child !== false));
  return element;
}

/** Each is one stroked path on a 16 by 16 grid. */
const ICONS = {
  play: "M5 3.2v9.6L12.8 8z",
  pause: "M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z",
  download: "M8 2.5v7.5M4.8 7 8 10.2 11.2 7M3 13.2h10",
  share: "M6.5 9.5l3-3M7.2 4.3l.9-.9a3.18 3.18 0 0 1 4.5 4.5l-.9.9M8.8 11.7l-.9.9a3.18 3.18 0 0 1-4.5-4.5l.9-.9",
  folder: "M2 4.5a1 1 0 0 1 1-1h3L7.5 5H13a1 1 0 0 1 1 1v5.5a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1z",
  book: "M8 4.5c-1.5-1.2-3.5-1.3-6-1v8.5c2.5-.3 4.5-.2 6 1 1.5-1.2 3.5-1.3 6-1V3.5c-2.5-.3-4.5-.2-6 1V13",
  open: "M9.5 3H13v3.5M13 3 7.5 8.5M11.5 9.5V13H3V4.5h3.5",
  reset: "M3 3v3.2h3.2M3.2 6.2A5 5 0 1 1 3.2 9.5",
  close: "M4 4l8 8M12 4l-8 8",
  help: "M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM6.3 6.4a1.7 1.7 0 1 1 2.6 1.5c-.6.3-.9.6-.9 1.2M8 11.1v.1",
  more: "M3.5 8a.5.5 0 1 0 0 .1zM8.5 8a.5.5 0 1 0 0 .1zM13.5 8a.5.5 0 1 0 0 .1z",
  drag: "M2 8h12M4.5 5.5 2 8l2.5 2.5M11.5 5.5 14 8l-2.5 2.5",
  down: "M5 6.5l3 3 3-3",
  plus: "M8 3v10M3 8h10",
  check: "M3.5 8.5l3 3 6-7",
};

export function icon(name: keyof typeof ICONS): SVGElement {
  const create = (tag: string): SVGElement => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, path] = [create("svg"), create("path")];
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export function button(props: Props, ...children: Child[]): HTMLButtonElement {
  return h("button", { type: "button", ...props, class: `button ${props.class ?? ""}` }, ...children);
}

export function prefersStillness(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
