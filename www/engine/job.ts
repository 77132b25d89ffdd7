import { Engine, type Script } from "./engine.ts";
import { Pool } from "./pool.ts";
import type { Limits } from "./protocol.ts";
import { siteRuntime } from "./site.ts";

/** Does long work on a script in a worker of its own, so that the picture stays live and `signal` can end it. */
export async function runJob<T>(
  script: Script,
  work: (engine: Engine) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const engine = new Engine(new Pool(siteRuntime), "full");
  engine.script = script;
  const stop = (): void => engine.interrupt();
  signal?.addEventListener("abort", stop);
  try {
    return await work(engine);
  } finally {
    stop();
  }
}

export function askLimits(): Promise<Limits> {
  return runJob({ source: "", files: new Map() }, (engine) => engine.call("limits"));
}
