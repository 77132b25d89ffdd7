import { runJob } from "../engine/job.ts";
import { currentScene, frameCount, type Player } from "../player/state.ts";
import { saveAs } from "../ui/blobs.ts";
import { openDialog } from "../ui/dialog.ts";
import { button, h } from "../ui/dom.ts";
import { icon } from "../ui/icons.ts";
import { count, sentence } from "../ui/text.ts";
import { copyButton } from "./copy.ts";
import { embedForm } from "./embed-form.ts";
import { fragmentFor } from "./link.ts";
import { standalonePage } from "./standalone-page.ts";

/** Chromium refuses a longer address, and a text field that held one would stall the page. */
const LONGEST_URL = 2_000_000;
const USE_HTML = "Use Download HTML, and send the file.";

function lengthWarning(length: number): string {
  if (length > 4000) return `Chat tools cut links this long. ${USE_HTML}`;
  return length > 2000 ? "Discord cuts links at about 2,000 characters. Slack and mail will carry this one." : "";
}

export function openShareDialog(player: Player): void {
  const { state } = player;
  let scene = currentScene(state);
  const playground = new URL(".", location.href).href;
  const closed = new AbortController();

  const link = h("input", { class: "field", "aria-label": "Link", readonly: true, placeholder: "Making the link…" });
  const copy = copyButton(link, "Copy link", "primary");
  copy.disabled = true;
  const length = h("p", { class: "note" }, "The link holds the whole scene, and nothing is uploaded.");
  const warning = h("p", { class: "callout", role: "status" });
  const embed = embedForm(state.outline?.knobs.map(({ name }) => name) ?? [], frameCount(state) > 1);
  const warn = (error: unknown): void => warning.replaceChildren(sentence(error));

  const made = runJob(
    scene,
    async (engine) => {
      // Files that the script no longer reads stay out of everything that is shared.
      const used = new Set(await engine.call("filesUsed", scene.view));
      scene = { ...scene, files: new Map([...scene.files].filter(([name]) => used.has(name))) };
      return fragmentFor(scene, engine);
    },
    closed.signal,
  )
    .then((fragment) => {
      const url = `${playground}#${fragment}`;
      if (url.length > LONGEST_URL)
        throw new Error(`at ${count(url.length, "character")}, this link is too long for browsers`);
      link.value = url;
      copy.disabled = false;
      copy.focus();
      const local = /^(localhost|127\.0\.0\.1)$/.test(location.hostname)
        ? " It opens only where the playground runs at this local address."
        : "";
      length.textContent = `${count(url.length, "character")}. ${length.textContent}${local}`;
      warning.textContent = lengthWarning(url.length);
      embed.ready({ scene, fragment, playground, size: state.drawing ?? { width: 500, height: 500 } });
    })
    .catch((error: unknown) => {
      link.placeholder = "No link";
      warn(`${sentence(error)} ${USE_HTML}`);
    });

  async function downloadHtml(): Promise<void> {
    await made;
    saveAs(await standalonePage(scene, embed.options(), playground), `${scene.name}.html`);
  }

  openDialog(
    "Share",
    h("section", {}, h("div", { class: "split" }, link, copy), length, warning),
    embed.element,
    h(
      "section",
      { class: "split" },
      h(
        "div",
        {},
        h("h3", {}, "Standalone page"),
        h("p", { class: "note" }, "One file that plays anywhere, with no network."),
      ),
      button({ onclick: () => downloadHtml().catch(warn) }, icon("download"), "Download HTML"),
    ),
  ).addEventListener("close", () => closed.abort());
}
