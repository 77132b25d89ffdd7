import { button } from "../ui/dom.ts";

/** Copies a field. Where the clipboard is closed to pages, it leaves the text selected for the keyboard. */
export function copyButton(field: HTMLInputElement | HTMLTextAreaElement, label: string, kind = ""): HTMLButtonElement {
  const element = button({ class: `copy ${kind}`, "aria-live": "polite", onclick: copy }, label);
  field.addEventListener("click", () => field.select());

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(field.value);
      element.textContent = "Copied";
    } catch {
      field.select();
      element.textContent = "Press Ctrl+C";
    }
    setTimeout(() => element.replaceChildren(label), 1600);
  }
  return element;
}
