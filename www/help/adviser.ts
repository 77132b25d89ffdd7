import { Engine } from "../engine/engine.ts";
import { Pool } from "../engine/pool.ts";
import type { Args, Method, Result } from "../engine/protocol.ts";
import { siteRuntime } from "../engine/site.ts";
import type { Player } from "../player/state.ts";

/** Asks the core about the script, in a worker of its own, so that a slow picture never holds up an answer. */
export class Adviser {
  private readonly engine = new Engine(new Pool(siteRuntime), "full");

  constructor(readonly player: Player) {}

  /** Gives nothing if the script was edited while the question was out, since its positions would be wrong. */
  async insist<M extends Method>(method: M, ...args: Args<M>): Promise<Result<M> | undefined> {
    const { source, files } = this.player.state;
    this.engine.script = { source, files };
    const answer = await this.engine.call(method, ...args);
    return this.player.state.source === source ? answer : undefined;
  }

  /** The same for help that nobody asked for, which stays away when the core cannot be reached. */
  ask<M extends Method>(method: M, ...args: Args<M>): Promise<Result<M> | undefined> {
    return this.insist(method, ...args).catch(() => undefined);
  }
}
