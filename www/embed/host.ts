import type { Pool } from "../engine/pool.ts";

/** What the embeds on a page share. A standalone page has no editor to fetch. */
export interface Host {
  pool: Pool;
  /** The address of the full playground. */
  playground: string;
  loadInspector: () => Promise<Pick<typeof import("../inspect/embedded.ts"), "addInspector">>;
  loadEditor?: () => Promise<typeof import("../editor/editor.ts")>;
}

declare global {
  interface HTMLElementTagNameMap {
    "mdl-scene": HTMLElement;
  }
}
