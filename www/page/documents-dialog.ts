import { type DocumentRecord, listDocuments } from "../documents/database.ts";
import { makeScene } from "../player/state.ts";
import { openDialog } from "../ui/dialog.ts";
import { button, h, icon, prefersStillness } from "../ui/dom.ts";
import { count } from "../ui/text.ts";
import { openFresh, openWelcome } from "./address.ts";
import type { App } from "./app.ts";
import { downloadScript, pickFiles } from "./files.ts";

export async function openDocumentsDialog(app: App): Promise<void> {
  const closing = (act: () => unknown) => (): void => {
    dialog.close();
    act();
  };

  function row({ id, name, source, updated }: DocumentRecord): HTMLElement {
    const when = new Date(updated).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const open = closing(() => app.drafts.openStored(id, !prefersStillness()));
    return h(
      "li",
      {},
      h(
        "button",
        { type: "button", "aria-current": id === app.drafts.state.id && "true", onclick: open },
        h("span", { class: "name" }, name),
        h("span", { class: "note" }, `${count(source.trimEnd().split("\n").length, "line")} · ${when}`),
      ),
    );
  }

  const records = await listDocuments().catch(() => []);
  const dialog = openDialog(
    "Documents",
    h(
      "section",
      { class: "controls" },
      button({ class: "primary", onclick: closing(() => openFresh(app, makeScene({}))) }, icon("plus"), "New"),
      button({ onclick: closing(() => pickFiles(app)) }, icon("folder"), "Open files…"),
      button({ onclick: closing(() => downloadScript(app)) }, icon("download"), "Save .mdl"),
      button({ class: "quiet", onclick: closing(() => openWelcome(app)) }, "Welcome example"),
    ),
    h(
      "section",
      {},
      h("h3", {}, "In this browser"),
      records.length > 0
        ? h("ul", { class: "documents" }, ...records.map(row))
        : h("p", { class: "note" }, "Whatever you edit is kept here as you type."),
    ),
  );
}
