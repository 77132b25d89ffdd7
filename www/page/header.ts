import { referenceButton } from "../reference/button.ts";
import { openShareDialog } from "../share/dialog.ts";
import { button, h, icon } from "../ui/dom.ts";
import type { App } from "./app.ts";
import { openDocumentsDialog } from "./documents-dialog.ts";
import { downloadScript } from "./files.ts";

function nameField({ player }: App): HTMLElement {
  const field: HTMLInputElement = h("input", {
    class: "document-name",
    "aria-label": "Document name",
    maxlength: 80,
    spellcheck: "false",
    autocomplete: "off",
    onchange: () => {
      field.value = field.value.trim() || player.state.name;
      player.update({ name: field.value });
    },
  });
  player.watch(
    ({ name }) => [name],
    (name) => {
      field.value = name;
      document.title = `${name} · MDL Playground`;
    },
  );
  return field;
}

function saveStatus(app: App): HTMLElement {
  const { drafts, notices } = app;
  const label = h("span", { class: "save-status" });
  drafts.watch(
    ({ status }) => [status],
    (status) => {
      label.textContent = { unchanged: "", saved: "Saved", failed: "Not saved" }[status];
      if (status !== "failed") return notices.clear("storage");
      notices.show("storage", {
        text: "This browser's storage is full or blocked, so your changes are not being saved.",
        tone: "error",
        action: { label: "Download the script", run: () => downloadScript(app) },
      });
    },
  );
  const forked = "This document was changed in another tab, so your edits went to a copy. Both are in Documents.";
  drafts.watch(
    ({ forks }) => [forks],
    (forks) => forks > 0 && notices.show("fork", { text: forked }),
  );
  return label;
}

export function header(app: App): HTMLElement {
  const label = (text: string): HTMLElement => h("span", { class: "wide-only" }, text);
  return h(
    "header",
    { class: "masthead" },
    h("h1", {}, h("img", { src: "icon.svg", alt: "", width: 24, height: 24 }), label("MDL Playground")),
    h("div", { class: "document" }, nameField(app), saveStatus(app)),
    referenceButton(app),
    h("a", { class: "button quiet", href: "notes.html", target: "_blank" }, icon("book"), label("Course notes")),
    button({ class: "quiet", onclick: () => openDocumentsDialog(app) }, icon("folder"), label("Documents")),
    button({ class: "primary", onclick: () => openShareDialog(app.player) }, icon("share"), "Share"),
  );
}
