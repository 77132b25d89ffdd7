// Turns the address of a script into a scene. Nothing else on the site fetches from an address that it is given.
import type { Engine } from "../engine/engine.ts";
import type { MissingFile } from "../engine/protocol.ts";
import { makeScene, nameFromPath, type Scene } from "../player/state.ts";
import { readBytes, readText } from "../ui/blobs.ts";

/** Fetches without credentials, and stops reading once `budget.bytes` are spent. A missing file gives nothing. */
async function fetchWithin(url: URL, budget: { bytes: number; limit: number }): Promise<Blob | undefined> {
  const response = await fetch(url, { credentials: "omit", referrerPolicy: "no-referrer" });
  if (!response.ok || !response.body) return undefined;
  const reader = response.body.getReader();
  const chunks: BlobPart[] = [];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    budget.bytes += chunk.value.length;
    if (budget.bytes > budget.limit) {
      void reader.cancel();
      throw new RangeError(`a script and its files may come to at most ${budget.limit >> 20} MB`);
    }
    chunks.push(chunk.value);
  }
  // Some hosts answer for a missing file with a page of their own, and call it a success.
  return response.headers.get("Content-Type")?.startsWith("text/html") ? undefined : new Blob(chunks);
}

/** Where a file of a script is: in the script's folder or below it, and nowhere else. */
function beside(script: URL, name: string): URL | undefined {
  const url = new URL(`./${name.split("/").map(encodeURIComponent).join("/")}`, script);
  return url.href.startsWith(new URL(".", script).href) ? url : undefined;
}

/** Fetches a script, then the files that it asks for, then any that those ask for. */
export async function fetchScene(address: string, engine: Engine): Promise<Scene> {
  const url = new URL(address, document.baseURI);
  if (!/^https?:$/.test(url.protocol)) throw new Error("a script's address must start with https:// or http://");
  const limits = await engine.call("limits");
  const budget = { bytes: 0, limit: limits.linkBytes };

  /** To the page, a host that refuses other sites looks the same as a missing file. Only the size cap is told apart. */
  const get = (file: URL): Promise<Blob | undefined> =>
    fetchWithin(file, budget).catch((error: unknown) =>
      error instanceof RangeError ? Promise.reject(error) : undefined,
    );

  const script = await get(url);
  const elsewhere = url.origin === location.origin ? "" : ". It must be a plain file, on a host that allows CORS";
  if (!script) throw new Error(`no script could be fetched from ${url}: check the address${elsewhere}`);
  let scene = makeScene({ name: nameFromPath(decodeURI(url.pathname)), source: await readText(script) });

  const tried = new Set<string>();
  async function find({ candidates }: MissingFile): Promise<[string, Uint8Array][]> {
    for (const name of candidates) {
      const file = tried.has(name) || tried.size >= limits.fetches ? undefined : beside(url, name);
      tried.add(name);
      const blob = file && (await get(file));
      if (blob) return [[name, await readBytes(blob)]];
    }
    return [];
  }

  for (;;) {
    engine.script = scene;
    const found = (await Promise.all((await engine.call("needs")).map(find))).flat();
    if (found.length === 0) return scene;
    scene = { ...scene, files: new Map([...scene.files, ...found]) };
  }
}
