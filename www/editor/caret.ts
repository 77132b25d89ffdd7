import type { Span } from "../engine/protocol.ts";
import type { Store } from "../ui/store.ts";

/** Where the editor's caret is, and the text that another part of the page has asked it to select. */
export type Caret = Store<{ position?: number; wanted?: Span }>;
