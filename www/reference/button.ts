import { openFresh } from "../page/address.ts";
import type { App } from "../page/app.ts";
import { button, h, icon } from "../ui/dom.ts";

/** The reference itself is fetched at the first click. */
export function referenceButton(app: App): HTMLElement {
  async function open(): Promise<void> {
    app.notices.clear("reference");
    try {
      const { openReference } = await import("./dialog.ts");
      await openReference((scene) => openFresh(app, scene));
    } catch {
      const text = "The reference could not be downloaded. Check the connection, then reload.";
      app.notices.show("reference", { text, tone: "error" });
    }
  }
  return button({ class: "quiet", onclick: open }, icon("help"), h("span", { class: "wide-only" }, "Reference"));
}
