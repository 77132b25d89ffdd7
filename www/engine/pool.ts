import type { Build } from "./protocol.ts";
import type { Runtime } from "./runtime.ts";
import { Displaced, Thread } from "./thread.ts";

/** Up to `size` workers of each build, started as they are needed and replaced when they are lost. */
export class Pool {
  private readonly threads: Record<Build, Thread[]> = { viewer: [], full: [] };

  constructor(
    private readonly runtime: (build: Build) => Promise<Runtime>,
    private readonly size = 1,
  ) {}

  /** Ends the workers of one build. Sessions that live there carry on in new ones. */
  retire(build: Build): void {
    for (const thread of this.threads[build]) thread.stop(new Displaced());
  }

  /** The worker on which a new session should live. */
  leastBusy(build: Build): Thread {
    const threads = this.threads[build].filter((thread) => thread.alive).sort((a, b) => a.load - b.load);
    this.threads[build] = threads;
    const [best] = threads;
    if (best && (best.load === 0 || threads.length >= this.size)) return best;
    const started = new Thread(this.runtime(build));
    threads.push(started);
    return started;
  }
}
