// The inside of an <mdl-scene>.
import type { Engine } from "../engine/engine.ts";
import { picture } from "../player/picture.ts";
import { firstProblem } from "../player/problems.ts";
import { frameCount, type Player } from "../player/state.ts";
import { transport } from "../player/transport.ts";
import { h } from "../ui/dom.ts";
import type { Host } from "./host.ts";
import { openInPlayground } from "./open-link.ts";
import type { Options } from "./options.ts";

export type Extras = typeof import("./extras.ts");

export function embedView(player: Player, engine: Engine, options: Options, host: Host, extras?: Extras): HTMLElement {
  const { mode, knobs, alt, autoplay } = options;
  const editable = mode === "editor";
  const resettable = editable || knobs.length > 0;
  const stage = h("div", { class: "stage" }, ...picture(player, engine, alt));
  // A picture has no slider, but one that moves by itself must still have a way to stop.
  const controls = (mode !== "picture" || autoplay) && transport(player);
  const bar = h(
    "div",
    { class: "bar" },
    controls,
    resettable && extras?.resetButton(player),
    openInPlayground(player, host),
  );
  const root = h(
    "div",
    { class: `embed ${mode}-mode` },
    h("div", { class: "panes" }, editable && extras?.codePane(player, host), stage),
    firstProblem(player, editable),
    knobs.length > 0 &&
      h("div", { class: "knobs" }, ...knobs.map(({ name, range }) => extras?.knobSlider(player, name, range))),
    bar,
  );

  player.watch(
    ({ drawing }) => [drawing?.width],
    (width) => root.style.setProperty("--picture-width", `${width ?? 500}px`),
  );
  player.watch(
    (state) => [!resettable && (mode === "picture" || frameCount(state) === 1)],
    (bare) => bar.classList.toggle("floating", bare),
  );
  // A picture is only the picture, as the switches leave it.
  if (player.state.view.inspect && mode !== "picture") {
    host.loadInspector().then(
      ({ addInspector }) => addInspector(root, player, host.pool),
      () => root.append(h("p", { class: "failure", role: "alert" }, "The inspector could not be downloaded.")),
    );
  }
  return root;
}
