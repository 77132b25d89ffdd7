import type { Files } from "../engine/engine.ts";
import { ownEngine } from "../engine/job.ts";
import type { Args, Method, Result } from "../engine/protocol.ts";
import { pictureFirst } from "../player/picture-first.ts";
import type { Player } from "../player/state.ts";

const NO_BYTES = new Uint8Array();
const emptied = new WeakMap<Files, Files>();

function namesOnly(files: Files): Files {
  const names = emptied.get(files) ?? new Map([...files.keys()].map((name) => [name, NO_BYTES]));
  emptied.set(files, names);
  return names;
}

/** Asks the core about the script, in a worker of its own, so that a slow picture never holds up an answer. */
export class Adviser {
  private readonly engine = ownEngine();
  /** Only a swatch looks inside a file, so until one is wanted no mesh is copied to this worker. */
  private readsFiles = false;

  constructor(readonly player: Player) {}

  /** Gives nothing if the script was edited while the question was out, since its positions would be wrong. */
  async insist<M extends Method>(method: M, ...args: Args<M>): Promise<Result<M> | undefined> {
    const { source, files } = this.player.state;
    this.readsFiles ||= method === "swatch";
    this.engine.script = { source, files: this.readsFiles ? files : namesOnly(files) };
    const answer = await this.engine.call(method, ...args);
    return this.player.state.source === source ? answer : undefined;
  }

  /** The same for help that nobody asked for, which lets the picture go first, and stays away when the core cannot be reached. */
  async ask<M extends Method>(method: M, ...args: Args<M>): Promise<Result<M> | undefined> {
    const { source } = this.player.state;
    await pictureFirst(this.player);
    return this.player.state.source === source ? this.insist(method, ...args).catch(() => undefined) : undefined;
  }
}
