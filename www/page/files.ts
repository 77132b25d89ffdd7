// Files that are dropped on the page or picked from a dialog.
import type { Files } from "../engine/engine.ts";
import { runJob } from "../engine/job.ts";
import type { Starter } from "../engine/protocol.ts";
import { makeScene, nameFromPath } from "../player/state.ts";
import { readBytes, readText, saveAs } from "../ui/blobs.ts";
import { h } from "../ui/dom.ts";
import { sentence } from "../ui/text.ts";
import { openFresh } from "./address.ts";
import type { App } from "./app.ts";

export function downloadScript({ player }: App): void {
  saveAs(new Blob([player.state.source], { type: "text/plain" }), `${player.state.name}.mdl`);
}

/** A script opens as a new document, with the files that came with it. Other files join the open script. */
async function openFiles(app: App, given: File[]): Promise<void> {
  const { player, notices } = app;
  notices.clear("files");
  const limits = await runJob(makeScene({}), (engine) => engine.call("limits"));
  const asked = player.state.drawing?.missing.flatMap(({ candidates }) => candidates) ?? [];
  const wanted = (file: File): boolean => asked.some((name) => name.toLowerCase() === file.name.toLowerCase());
  // The early assignments' scripts have no extension, but nor do some meshes.
  const isScript = (file: File): boolean => /\.(mdl|txt)$|^[^.]*$/i.test(file.name) && !wanted(file);

  for (const file of given) {
    const limit = isScript(file) ? limits.sourceBytes : limits.fileBytes;
    if (file.size > limit) throw new Error(`the file ${file.name} is larger than the limit of ${limit >> 20} MB`);
  }
  const marked = given.filter((file) => /\.mdl$/i.test(file.name));
  const scripts = marked.length > 0 ? marked : given.filter(isScript);
  const others = given.filter((file) => !scripts.includes(file));
  const files = new Map(await Promise.all(others.map(async (file) => [file.name, await readBytes(file)] as const)));

  for (const script of scripts) {
    openFresh(app, makeScene({ name: nameFromPath(script.name), source: await readText(script), files }), true);
  }
  if (scripts.length > 0) return;

  const [first] = others;
  const replaces = others.some((file) => player.state.files.has(file.name));
  const source = first && !replaces && !others.some(wanted) ? await scriptShowing(files) : undefined;
  if (source) {
    openFresh(app, makeScene({ name: source.name, source: source.text, files }), true);
  } else {
    player.update({ files: new Map([...player.state.files, ...files]) });
    if (!others.some(wanted))
      notices.show("files", { text: `Added ${[...files.keys()].join(", ")} to this script's files.` });
  }
}

function scriptShowing(files: Files): Promise<Starter | undefined> {
  return runJob({ source: "", files }, (engine) => engine.call("starter"));
}

function receive(app: App, files: FileList | null | undefined): void {
  if (!files?.length) return;
  openFiles(app, [...files]).catch((error: unknown) =>
    app.notices.show("files", { text: sentence(error), tone: "error" }),
  );
}

export function pickFiles(app: App): void {
  const input: HTMLInputElement = h("input", {
    type: "file",
    multiple: true,
    onchange: () => receive(app, input.files),
  });
  input.click();
}

/** Makes the whole window a target, and returns the veil that says so during a drag. */
export function acceptDrops(app: App): HTMLElement {
  const veil = h(
    "div",
    { class: "drop-veil", hidden: true },
    h("p", {}, "Drop a script to open it, or a mesh to use it"),
  );
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    veil.hidden = false;
  });
  veil.addEventListener("dragleave", () => {
    veil.hidden = true;
  });
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    veil.hidden = true;
    receive(app, event.dataTransfer?.files);
  });
  return veil;
}

export const supplyMissing = pickFiles;
