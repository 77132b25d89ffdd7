// The parts of an embed that only some options call for. A plain player never fetches them.
import type { Player, Scene } from "../player/state.ts";
import css from "../styles/embed-extras.css?inline";
import { button, styleSheet } from "../ui/dom.ts";
import { icon } from "../ui/icons.ts";

export { knobSlider } from "../player/knobs.ts";
export { codePane } from "./code.ts";
export { withViewOptions } from "./view-options.ts";

export const styles = styleSheet(css);

export function resetButton(player: Player): HTMLElement {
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
