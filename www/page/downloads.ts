// The download buttons. Files are made from the core's own pixels and never read back from the canvas.
import type { Engine } from "../engine/engine.ts";
import { runJob } from "../engine/job.ts";
import { Cancelled } from "../engine/thread.ts";
import { currentScene, type Scene } from "../player/state.ts";
import { saveAs } from "../ui/blobs.ts";
import { button, h, icon } from "../ui/dom.ts";
import { sentence } from "../ui/text.ts";
import type { App } from "./app.ts";

const TYPES = { png: "image/png", gif: "image/gif", ppm: "image/x-portable-pixmap" };
type Kind = keyof typeof TYPES;

/** An export that is quicker than this never shows its progress. */
const QUIET_MS = 250;

async function encode(engine: Engine, kind: Kind, scene: Scene, progress: (done: number) => void): Promise<File> {
  const { frames, basename } = await engine.call("outline");
  const stem = basename?.split(/[/\\]/).at(-1) || scene.name;
  const pieces: Blob[] = [];
  if (kind === "gif") {
    // Each piece becomes a blob at once, which the browser may keep on disk.
    await engine.call("exportAnimation", "gif", scene.view, (done, piece) => {
      if (piece) pieces.push(new Blob([piece as BlobPart]));
      progress(done);
    });
  } else {
    pieces.push(new Blob([(await engine.call("exportPicture", kind, scene.frame, scene.view)) as BlobPart]));
  }
  const number = kind !== "gif" && frames > 1 ? `-${String(scene.frame).padStart(3, "0")}` : "";
  return new File(pieces, `${stem}${number}.${kind}`, { type: TYPES[kind] });
}

export function downloads({ player, notices }: App): HTMLElement {
  const element = h("div", { class: "downloads" });

  async function download(kind: Kind): Promise<void> {
    const scene = currentScene(player.state);
    const cancel = new AbortController();
    const label = `Making the ${kind.toUpperCase()}`;
    const bar = h("progress", { "aria-label": label });
    const status = h("div", { class: "export" }, label, bar, button({ onclick: () => cancel.abort() }, "Cancel"));
    const timer = setTimeout(() => element.append(status), QUIET_MS);
    const showProgress = (done: number): void => bar.setAttribute("value", String(done));
    notices.clear("export");
    try {
      const file = await runJob(scene, (engine) => encode(engine, kind, scene, showProgress), cancel.signal);
      saveAs(file, file.name);
    } catch (error) {
      if (!(error instanceof Cancelled)) notices.show("export", { text: sentence(error), tone: "error" });
    }
    clearTimeout(timer);
    status.remove();
  }

  for (const kind of Object.keys(TYPES) as Kind[]) {
    const name = kind.toUpperCase();
    const title = `Download ${kind === "gif" ? "the whole animation" : "this frame"} as ${name}`;
    const verb = h("span", { class: "unseen" }, "Download ");
    element.append(button({ title, onclick: () => download(kind) }, icon("download"), h("span", {}, verb, name)));
  }
  return element;
}
