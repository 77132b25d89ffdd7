import type { Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip } from "@codemirror/view";
import type { Hover, Span } from "../engine/protocol.ts";
import { shownFrame } from "../player/state.ts";
import { h } from "../ui/dom.ts";
import { withCode } from "../ui/text.ts";
import type { Adviser } from "./adviser.ts";
import { explain, hasPopover, openPopover } from "./popover.ts";

/** Draws the material at a place on a lit ball. The canvas stays hidden while there is none. */
export async function paintSwatch(adviser: Adviser, canvas: HTMLCanvasElement, at: number): Promise<void> {
  const pixels = await adviser.ask("swatch", at, shownFrame(adviser.player.state));
  if (!pixels) return;
  const size = Math.sqrt(pixels.length / 4);
  Object.assign(canvas, { width: size, height: size, hidden: false });
  canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(pixels), size), 0, 0);
}

export function swatchCanvas(): HTMLCanvasElement {
  return h("canvas", { class: "swatch", role: "img", "aria-label": "The material on a lit ball", hidden: true });
}

function lines({ title, doc }: Hover): HTMLElement[] {
  return [h("code", { class: "title" }, title), h("p", {}, ...withCode(doc))];
}

async function card(adviser: Adviser, at: number): Promise<{ span: Span; dom: HTMLElement } | undefined> {
  const { player } = adviser;
  const ask = (): Promise<Hover | undefined> => adviser.ask("hover", at, shownFrame(player.state), player.state.view);
  const swatch = swatchCanvas();
  const [found] = await Promise.all([ask(), paintSwatch(adviser, swatch, at)]);
  if (!found) return undefined;
  const words = h("div", {}, ...lines(found));

  /** A knob's value keeps up with a playing animation for as long as its card is up. */
  async function follow(shown: Hover): Promise<void> {
    const next = player.state.playing ? await ask() : undefined;
    if (next && next.doc !== shown.doc) words.replaceChildren(...lines(next));
    requestAnimationFrame(() => words.isConnected && follow(next ?? shown));
  }
  void follow(found);
  return { span: found.span, dom: h("div", { class: "help-box card" }, !swatch.hidden && swatch, words) };
}

export function hovers(adviser: Adviser): Extension {
  return hoverTooltip(
    async (view, at) => {
      const found = await card(adviser, at);
      return found && !hasPopover(view)
        ? { pos: found.span.start, end: found.span.end, create: () => ({ dom: found.dom }) }
        : null;
    },
    { hideOnChange: true, hoverTime: 450 },
  );
}

/** The same card without a pointer. */
export async function showCard(adviser: Adviser, view: EditorView): Promise<void> {
  const found = await card(adviser, view.state.selection.main.head);
  if (!found) return explain(view, "put the caret on a command or a name");
  found.dom.setAttribute("role", adviser.player.state.playing ? "note" : "alert");
  openPopover(view, found.span, found.dom);
}
