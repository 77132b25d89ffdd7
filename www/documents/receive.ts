// What becomes of files that are dropped or picked.
import { type Files, NO_SCRIPT } from "../engine/engine.ts";
import { runJob } from "../engine/job.ts";
import { openFresh } from "../page/address.ts";
import type { App } from "../page/app.ts";
import { makeScene, nameFromPath, type Scene } from "../player/state.ts";
import { readBytes, readText } from "../ui/blobs.ts";
import { count } from "../ui/text.ts";
import { gather, type Incoming, type Offer } from "./incoming.ts";

/** `open` finds scripts among the files, `add` gives them all to the open script, `supply` gives it one that it lacks. */
export type Purpose = "open" | "add" | "supply";

const baseName = (path: string): string => path.replace(/^.*[/\\]/, "").toLowerCase();

async function readAll(files: Incoming[]): Promise<Files> {
  return new Map(await Promise.all(files.map(async ({ path, blob }) => [path, await readBytes(blob)] as const)));
}

async function sceneOf({ path, blob }: Incoming, files: Files): Promise<Scene> {
  const folder = path.replace(/[^/]*$/, "");
  const isBeside = (name: string): number => Number(name.startsWith(folder));
  // Those beside the script come last, so that they win over files of the same name further off.
  const sorted = [...files].sort(([a], [b]) => isBeside(a) - isBeside(b));
  const renamed = sorted.map(([name, bytes]) => [name.slice(isBeside(name) * folder.length), bytes] as const);
  return makeScene({ name: nameFromPath(path), source: await readText(blob), files: new Map(renamed) });
}

/** Each script becomes a document. One alone keeps every file, and each of several keeps those that it reads. */
async function openScripts(app: App, scripts: Incoming[], files: Files): Promise<void> {
  const scenes = await Promise.all(scripts.map((script) => sceneOf(script, files)));
  if (scenes.length > 1) {
    await runJob(NO_SCRIPT, async (engine) => {
      for (const scene of scenes.filter(({ files }) => files.size > 0)) {
        engine.script = { ...scene };
        const used = new Set(await engine.call("filesUsed", {}));
        scene.files = new Map([...scene.files].filter(([name]) => used.has(name)));
      }
    });
    app.notices.show("files", { text: `Opened ${count(scenes.length, "script")}. The others are in Documents.` });
  }
  for (const scene of scenes) openFresh(app, scene, true);
}

export async function receive(app: App, offers: Offer[], purpose: Purpose): Promise<void> {
  const { player, notices } = app;
  const { opened, drawing } = player.state;
  const { files: given, packed } = await gather(offers);
  const missing = drawing?.missing ?? [];
  const isWanted = ({ path }: Incoming): boolean =>
    missing.some(({ candidates }) => candidates.some((name) => baseName(name) === baseName(path)));

  // The early assignments' scripts have no extension, but nor do some meshes, or a folder's Makefile.
  const unmarked = packed ? /(^|\/)script[^./]*(\.txt)?$/i : /\.txt$|^[^.]*$/i;
  const marked = given.filter(({ path }) => /\.mdl$/i.test(path));
  const found = marked.length > 0 ? marked : given.filter((file) => unmarked.test(file.path) && !isWanted(file));
  const scripts = purpose === "open" ? found : [];
  const others = given.filter((file) => !scripts.includes(file));

  // A file chosen for a missing one takes its name, if it is of a kind that would do.
  const [only] = others;
  if (purpose === "supply" && only && others.length === 1 && !isWanted(only)) {
    const ending = baseName(only.path).replace(/^.*\./, ".");
    only.path = missing[0]?.candidates.find((name) => name.toLowerCase().endsWith(ending)) ?? only.path;
  }
  const files = await readAll(others);
  if (scripts.length > 0) return openScripts(app, scripts, files);

  const replaced = [...files.keys()].filter((name) => player.state.files.has(name));
  if (purpose === "open" && replaced.length === 0 && !others.some(isWanted)) {
    const starter = await runJob({ source: "", files }, (engine) => engine.call("starter"));
    if (starter) return openFresh(app, makeScene({ name: starter.name, source: starter.text, files }), true);
  }
  if (player.state.opened !== opened) throw new Error("another document was opened meanwhile, so no files were added");
  player.update({ files: new Map([...player.state.files, ...files]) });
  if (replaced.length > 0) {
    notices.show("files", {
      text: `Replaced ${replaced.join(", ")}. What was there before is in Documents, under History.`,
    });
  } else if (purpose === "open" && !others.some(isWanted)) {
    const names = files.size > 3 ? count(files.size, "file") : [...files.keys()].join(", ");
    notices.show("files", { text: `Added ${names} to this script’s files.` });
  }
}
