import type { Build } from "./protocol.ts";
import type { Runtime } from "./runtime.ts";
import { Displaced, Thread } from "./thread.ts";

const MOST_CORES = 16;

/** Up to `size` workers of each build, started as they are needed and replaced when they are lost. */
export class Pool {
  private readonly threads: Record<Build, Thread[]> = { viewer: [], full: [] };
  private wide?: Pool;
  private closed?: Error;

  constructor(
    readonly runtime: (build: Build) => Promise<Runtime>,
    readonly size = 1,
  ) {}

  /** A second pool, with a worker for each core, for long work that must not hold up this one's. */
  onEveryCore(): Pool {
    this.wide ??= new Pool(this.runtime, Math.min(MOST_CORES, navigator.hardwareConcurrency || 2));
    return this.wide;
  }

  /** Ends every worker for good. Calls that are running, and any later ones, fail with `reason`. */
  close(reason: Error): void {
    this.closed = reason;
    for (const thread of Object.values(this.threads).flat()) thread.stop(reason);
  }

  /** Ends the workers of one build. Sessions that live there carry on in new ones. */
  retire(build: Build): void {
    for (const thread of this.threads[build]) thread.stop(new Displaced());
  }

  /** The worker on which a new session should live. */
  leastBusy(build: Build): Thread {
    if (this.closed) throw this.closed;
    const threads = this.threads[build].filter((thread) => thread.alive).sort((a, b) => a.load - b.load);
    this.threads[build] = threads;
    const [best] = threads;
    if (best && (best.load === 0 || threads.length >= this.size)) return best;
    const started = new Thread(this.runtime(build));
    threads.push(started);
    return started;
  }
}
