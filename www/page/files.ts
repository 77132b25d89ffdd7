// The ways in and out for scripts and their files: drops, pickers and downloads.
import type { Offer } from "../documents/incoming.ts";
import type { Purpose } from "../documents/receive.ts";
import { NO_SCRIPT } from "../engine/engine.ts";
import { runJob } from "../engine/job.ts";
import { joinZip, saveAs, toBlob } from "../ui/blobs.ts";
import { h } from "../ui/dom.ts";
import { sentence } from "../ui/text.ts";
import type { App } from "./app.ts";
import { onDemand } from "./on-demand.ts";

function report({ notices }: App, error: unknown): void {
  notices.show("files", { text: sentence(error), tone: "error" });
}

export function downloadScript({ player }: App): void {
  saveAs(new Blob([player.state.source], { type: "text/plain" }), `${player.state.name}.mdl`);
}

/** The script and all its files, laid out so that `mdl render` finds them. */
export function downloadZip(app: App): Promise<void> {
  const { name, source, files } = app.player.state;
  const contents = new Map(files).set(`${name.replace(/[/\\]|^\./g, "-")}.mdl`, new TextEncoder().encode(source));
  return runJob(NO_SCRIPT, async (engine) => {
    const entries: Blob[] = [];
    for (const file of contents) entries.push(toBlob(await engine.call("zipEntry", ...file)));
    saveAs(await joinZip(entries, engine), `${name}.zip`);
  }).catch((error: unknown) => report(app, error));
}

async function take(app: App, offers: Offer[], purpose: Purpose): Promise<void> {
  if (offers.length === 0) return;
  app.notices.clear("files");
  const loaded = await onDemand(app, import("../documents/receive.ts"));
  await loaded?.receive(app, offers, purpose).catch((error: unknown) => report(app, error));
}

export function pickFiles(app: App, purpose: Purpose, folder = false): void {
  const input: HTMLInputElement = h("input", {
    type: "file",
    multiple: true,
    webkitdirectory: folder,
    onchange: () => take(app, [...(input.files ?? [])], purpose),
  });
  input.click();
}

/** A drop's contents can be taken only during its event. */
function offersIn({ items }: DataTransfer): Offer[] {
  return [...items].flatMap((item): Offer | [] => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? (entry as FileSystemDirectoryEntry) : (item.getAsFile() ?? []);
  });
}

/** Makes the whole window a target, and returns the veil that says so during a drag. */
export function acceptDrops(app: App): HTMLElement {
  const words = "Drop a script, a folder or a zip to open it, or a mesh or an image to use it";
  const veil = h("div", { class: "drop-veil", hidden: true }, h("p", {}, words));
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  function invite(event: DragEvent): void {
    if (!hasFiles(event)) return;
    event.preventDefault();
    // Under a dialog, the veil would never hear that the drag has left.
    veil.hidden = document.querySelector("dialog[open]") !== null;
  }
  addEventListener("dragenter", invite);
  addEventListener("dragover", invite);
  veil.addEventListener("dragleave", () => {
    veil.hidden = true;
  });
  addEventListener("drop", (event) => {
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    veil.hidden = true;
    const purpose = document.querySelector("dialog .files") ? "add" : "open";
    if (purpose === "open") document.querySelector("dialog")?.close();
    void take(app, offersIn(event.dataTransfer), purpose);
  });
  return veil;
}
