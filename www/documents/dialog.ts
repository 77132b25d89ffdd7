// The Documents dialog: all documents, and the open one's files and history.
import "../styles/documents.css";
import type { App } from "../page/app.ts";
import { openDialog } from "../ui/dialog.ts";
import { h } from "../ui/dom.ts";
import { segments } from "../ui/segments.ts";
import { filesTab } from "./files-tab.ts";
import { historyTab } from "./history-tab.ts";
import { listTab } from "./list-tab.ts";

/** What a tab is given: `close` closes the dialog, and `gone` aborts when the tab is left. */
export interface TabContext extends App {
  close(): void;
  gone: AbortSignal;
}

const TABS = { all: listTab, files: filesTab, history: historyTab };

export async function openDocumentsDialog(app: App): Promise<void> {
  const tabs = segments("Show", { all: "All documents", files: "Files", history: "History" }, "all");
  const body = h("section", { class: "tab" });
  const close = (): void => dialog.close();
  let left = new AbortController();

  async function show(): Promise<void> {
    left.abort();
    left = new AbortController();
    const gone = left.signal;
    const parts = await TABS[tabs.value()]({ ...app, close, gone });
    if (!gone.aborted) body.replaceChildren(...parts);
  }
  tabs.element.addEventListener("change", show);
  await show();
  const dialog = openDialog("Documents", h("section", { class: "tabs" }, tabs.element), body);
  dialog.addEventListener("close", () => left.abort());
}
