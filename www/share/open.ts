// Turns a URL's fragment, or the address of a script, into a scene.
import type { Engine } from "../engine/engine.ts";
import { makeScene, type Scene } from "../player/state.ts";
import { failedDownload } from "../ui/text.ts";

export async function sceneAt(address: string, engine: Engine): Promise<Scene> {
  return (await import("./fetch.ts").catch(failedDownload)).fetchScene(address, engine);
}

/** `link` is a fragment, with or without the URL before it: `s=…` holds a scene and `url=…` names a script. */
export async function sceneFromLink(link: string, engine: Engine): Promise<Scene> {
  const fragment = link.slice(link.indexOf("#") + 1);
  if (fragment.startsWith("url=")) {
    const address = fragment.slice("url=".length);
    // People paste an address as it is, and programs encode it whole.
    return sceneAt(address.includes("/") ? address : decodeURIComponent(address), engine);
  }
  const { files, ...scene } = await engine.call("readLink", fragment);
  return makeScene({ ...scene, files: new Map(files) });
}
