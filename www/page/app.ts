import type { Drafts } from "../documents/drafts.ts";
import type { Caret } from "../editor/caret.ts";
import type { Engine } from "../engine/engine.ts";
import type { Player } from "../player/state.ts";
import type { Viewport } from "../viewport/viewport.ts";
import type { Notices } from "./notices.ts";

/** What the parts of the playground share. Each part watches the stores and updates them, and knows no other part. */
export interface App {
  player: Player;
  drafts: Drafts;
  notices: Notices;
  viewport: Viewport;
  caret: Caret;
  /** The engine that draws the picture. Long work takes its own, through `runJob`. */
  engine: Engine;
}
