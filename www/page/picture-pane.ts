// The picture, its transport and its downloads.
import { picture } from "../player/picture.ts";
import type { Player } from "../player/state.ts";
import { transport } from "../player/transport.ts";
import { h } from "../ui/dom.ts";
import type { App } from "./app.ts";
import { downloads } from "./downloads.ts";

/** Shrinks the picture to fit, or enlarges it by whole screen pixels so that it stays crisp. */
function keepFitted(player: Player, stage: HTMLElement, canvas: HTMLCanvasElement): void {
  let room = { width: 0, height: 0 };
  function fit(): void {
    const most = Math.min(room.width / canvas.width, room.height / canvas.height);
    const scale = most < 1 ? most : Math.floor(most * devicePixelRatio) / devicePixelRatio;
    canvas.style.width = `${canvas.width * scale}px`;
    canvas.style.imageRendering = most < 1 ? "auto" : "pixelated";
  }
  new ResizeObserver(([entry]) => {
    room = entry?.contentRect ?? room;
    fit();
  }).observe(stage);
  player.watch(({ drawing }) => [drawing?.width, drawing?.height], fit);
}

/** The picture's size and how long it took. The time holds still long enough to be read. */
function facts(player: Player): HTMLElement {
  const element = h("span", { class: "facts" });
  let shownAt = -Infinity;
  player.watch(
    ({ drawing }) => [drawing],
    (drawing) => {
      if (!drawing || (player.state.playing && performance.now() - shownAt < 500 && player.state.frame > 0)) return;
      shownAt = performance.now();
      const { width, height, milliseconds } = drawing;
      element.textContent = `${width} × ${height} · ${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
    },
  );
  return element;
}

export function picturePane(app: App): HTMLElement {
  const { player, engine } = app;
  const [canvas, failure] = picture(player, engine);
  const stage = h("div", { class: "stage" }, canvas, failure);
  keepFitted(player, stage, canvas);
  const strip = h("div", { class: "strip" }, facts(player), downloads(app));
  return h("section", { class: "picture-pane", "aria-label": "Picture" }, stage, transport(player), strip);
}
