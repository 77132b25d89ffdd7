// Everything that the playground's editor knows about MDL. The answers come from src/ide; these files only show them.
import { search, searchKeymap } from "@codemirror/search";
import { type Extension, Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import type { Player } from "../player/state.ts";
import "../styles/help.css";
import { Adviser } from "./adviser.ts";
import { bar } from "./bar.ts";
import { editorCommands } from "./commands.ts";
import { completion } from "./completion.ts";
import { hovers } from "./hover.ts";
import { landmarks } from "./landmarks.ts";
import { clickToDefinition } from "./names.ts";
import { popovers } from "./popover.ts";
import { scrubbing } from "./scrub.ts";

export function editorHelp(player: Player, dock: HTMLElement): Extension {
  const adviser = new Adviser(player);
  const commands = editorCommands(adviser);
  return [
    completion(adviser),
    popovers,
    hovers(adviser),
    landmarks(adviser),
    scrubbing(player),
    clickToDefinition(adviser),
    bar(adviser, commands, dock),
    search({ top: true }),
    Prec.high(keymap.of([...searchKeymap, ...commands])),
  ];
}
