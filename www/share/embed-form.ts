// The part of the Share dialog that makes snippets.
import type { Written } from "../embed/options.ts";
import { h } from "../ui/dom.ts";
import { segments } from "../ui/segments.ts";
import { copyButton } from "./copy.ts";
import { type Embedding, SNIPPETS } from "./snippets.ts";

export interface EmbedForm {
  element: HTMLElement;
  options(): Written;
  /** Fills in the snippet, once there is a link to put in it. */
  ready(embedding: Omit<Embedding, "options">): void;
}

function checkbox(name: string, value: string, label: Node | string): HTMLElement {
  return h("label", { class: "check" }, h("input", { type: "checkbox", name, value }), label);
}

function row(label: string, ...controls: (HTMLElement | false)[]): HTMLElement[] {
  return [h("span", { class: "label" }, label), h("div", { class: "controls" }, ...controls)];
}

export function embedForm(knobs: string[], animated: boolean): EmbedForm {
  let embedding: Omit<Embedding, "options"> | undefined;
  const snippet = h("textarea", {
    class: "field",
    "aria-label": "Embed code",
    readonly: true,
    rows: 4,
    spellcheck: "false",
  });
  const note = h("p", { class: "note" });
  const modes = { picture: "Picture", player: "Player", editor: "Editable demo" };
  const formats = Object.fromEntries(Object.keys(SNIPPETS).map((name) => [name, name]));
  const form = h(
    "form",
    { class: "embed-form", oninput: refresh, onsubmit: (event) => event.preventDefault() },
    ...row(
      "Show as",
      segments("Show as", modes, "player", "mode").element,
      animated && checkbox("autoplay", "", "Autoplay"),
    ),
    ...(knobs.length > 0 ? row("Sliders", ...knobs.map((knob) => checkbox("knobs", knob, h("code", {}, knob)))) : []),
    ...row(
      "Alt text",
      h("input", {
        class: "field",
        name: "alt",
        "aria-label": "Alt text",
        placeholder: "What the picture shows",
        autocomplete: "off",
      }),
    ),
    ...row("Format", segments("Format", formats, "Script", "format").element),
  );

  function options(): Written {
    const data = new FormData(form);
    const written: Written = { mode: String(data.get("mode")) };
    if (data.has("autoplay")) written.autoplay = "";
    if (data.has("knobs")) written.knobs = data.getAll("knobs").join(",");
    if (data.get("alt")) written.alt = String(data.get("alt"));
    return written;
  }

  function refresh(): void {
    const format = SNIPPETS[new FormData(form).get("format") as keyof typeof SNIPPETS];
    note.textContent = format.note;
    snippet.value = embedding ? format.write({ ...embedding, options: options() }) : "";
  }

  refresh();
  const footer = h("div", { class: "split" }, note, copyButton(snippet, "Copy code"));
  return {
    element: h("section", {}, h("h3", {}, "Embed in a page"), form, snippet, footer),
    options,
    ready(given) {
      embedding = given;
      refresh();
    },
  };
}
