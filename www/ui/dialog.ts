import { button, type Child, h } from "./dom.ts";
import { icon } from "./icons.ts";

/** Shows a modal dialog, which leaves the page when it closes. */
export function openDialog(title: string, ...content: Child[]): HTMLDialogElement {
  const close = (): void => dialog.close();
  const dialog: HTMLDialogElement = h(
    "dialog",
    {
      "aria-label": title,
      onclose: () => dialog.remove(),
      // Its children cover it, so only the backdrop has the dialog itself as its target.
      onmousedown: (event) => event.target === dialog && close(),
    },
    h(
      "header",
      {},
      h("h2", {}, title),
      button({ class: "quiet square", "aria-label": "Close", onclick: close }, icon("close")),
    ),
    h("div", { class: "dialog-body" }, ...content),
  );
  // A second click may land before a dialog that is being fetched has covered its button.
  document.querySelector<HTMLDialogElement>(`dialog[open][aria-label="${title}"]`)?.close();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
