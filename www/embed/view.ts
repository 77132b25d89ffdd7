// The inside of an <mdl-scene>.
import type { Engine } from "../engine/engine.ts";
import { knobSlider } from "../player/knobs.ts";
import { picture } from "../player/picture.ts";
import { frameCount, type Player, type Scene } from "../player/state.ts";
import { transport } from "../player/transport.ts";
import { button, h, icon } from "../ui/dom.ts";
import { codePane, firstProblem } from "./code.ts";
import type { Host } from "./host.ts";
import { openInPlayground } from "./open-link.ts";
import type { Options } from "./options.ts";

function resetButton(player: Player): HTMLElement {
  let original: Pick<Scene, "source" | "view"> = player.state;
  const reset = button({ class: "quiet", onclick: () => player.update(original) }, icon("reset"), "Reset");
  player.watch(
    ({ opened }) => [opened],
    () => {
      original = { source: player.state.source, view: player.state.view };
    },
  );
  player.watch(
    ({ source, view }) => [source === original.source && view === original.view],
    (untouched) => {
      reset.disabled = untouched;
    },
  );
  return reset;
}

export function embedView(player: Player, engine: Engine, options: Options, host: Host): HTMLElement {
  const { mode, knobs, alt, autoplay } = options;
  const editable = mode === "editor";
  const resettable = editable || knobs.length > 0;
  const stage = h("div", { class: "stage" }, ...picture(player, engine, alt));
  // A picture has no slider, but one that moves by itself must still have a way to stop.
  const controls = (mode !== "picture" || autoplay) && transport(player);
  const bar = h("div", { class: "bar" }, controls, resettable && resetButton(player), openInPlayground(player, host));
  const root = h(
    "div",
    { class: `embed ${mode}-mode` },
    h("div", { class: "panes" }, editable && codePane(player, host), stage),
    firstProblem(player, editable),
    knobs.length > 0 &&
      h("div", { class: "knobs" }, ...knobs.map(({ name, range }) => knobSlider(player, name, range))),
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
