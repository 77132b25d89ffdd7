import { button, h } from "../ui/dom.ts";
import { icon } from "../ui/icons.ts";
import { openFresh } from "./address.ts";
import type { App } from "./app.ts";
import { downloadScript, downloadZip } from "./files.ts";
import { onDemand } from "./on-demand.ts";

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
  function showStatus(): void {
    const { status, outdated } = drafts.state;
    label.textContent = { unchanged: "", saving: "Saving…", saved: "Saved", failed: "Not saved" }[status];
    if (status !== "failed") {
      notices.clear("storage");
      return;
    }
    const cause = outdated
      ? "A newer version of the playground has taken over this browser’s storage"
      : "This browser’s storage is full or blocked";
    notices.show("storage", {
      text: `${cause}, so your changes are not being saved.${outdated ? " Download them, then reload." : ""}`,
      tone: "error",
      action:
        app.player.state.files.size > 0
          ? { label: "Download it all", run: () => downloadZip(app) }
          : { label: "Download the script", run: () => downloadScript(app) },
    });
  }
  drafts.watch(({ status, outdated }) => [status, outdated], showStatus);
  app.player.watch(({ files }) => [files.size > 0], showStatus);
  const forked = "This document was changed in another tab, so your edits went to a copy. Both are in Documents.";
  drafts.watch(
    ({ forks }) => [forks],
    (forks) => forks > 0 && notices.show("fork", { text: forked }),
  );
  return label;
}

export function header(app: App): HTMLElement {
  const label = (text: string): HTMLElement => h("span", { class: "wide-only" }, text);
  const examples = async (): Promise<void> =>
    (await onDemand(app, import("../gallery/dialog.ts")))?.openGallery((scene) => openFresh(app, scene));
  const reference = (): Promise<unknown> =>
    onDemand(
      app,
      import("../reference/dialog.ts").then((part) => part.openReference((scene) => openFresh(app, scene))),
    );
  const documents = async (): Promise<void> =>
    (await onDemand(app, import("../documents/dialog.ts")))?.openDocumentsDialog(app);
  const share = async (): Promise<void> =>
    (await onDemand(app, import("../share/dialog.ts")))?.openShareDialog(app.player);
  return h(
    "header",
    { class: "masthead" },
    h("h1", {}, h("img", { src: "icon.svg", alt: "", width: 24, height: 24 }), label("MDL Playground")),
    h("div", { class: "document" }, nameField(app), saveStatus(app)),
    button({ class: "quiet", onclick: examples }, icon("grid"), label("Examples")),
    button({ class: "quiet", onclick: reference }, icon("help"), label("Reference")),
    button({ class: "quiet", onclick: documents }, icon("folder"), label("Documents")),
    button({ class: "primary", onclick: share }, icon("share"), "Share"),
  );
}
