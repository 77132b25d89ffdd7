// The page's side of one worker.
import type { Call, Method, Reply } from "./protocol.ts";
import type { Runtime } from "./runtime.ts";

/** The call's own session asked for it to stop. */
export class Cancelled extends Error {}
/** The worker was lost through another session's doing, so the call is worth repeating on a new one. */
export class Displaced extends Error {}

/** The call is one that only the full build has. */
export class NeedsFull extends Error {}

interface Pending {
  session: number;
  resolve(value: unknown): void;
  reject(error: unknown): void;
  report?: (...values: unknown[]) => void;
}

export class Thread {
  alive = true;
  /** How many sessions live here. */
  load = 0;
  private readonly worker: Promise<Worker>;
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  /** Calls wait here until the worker has started. After that they go at once, ahead of the page's own work. */
  private readonly early: Call[] = [];
  private post: (call: Call) => void = (call) => this.early.push(call);

  constructor(runtime: Promise<Runtime>) {
    this.worker = runtime.then(({ script, module }) => {
      const worker = new Worker(script);
      worker.onmessage = ({ data }: MessageEvent<Reply>) => this.receive(data);
      worker.onerror = ({ message }) => {
        const reason = message ?? "the page's Content Security Policy must allow worker-src blob:";
        this.stop(new Error(`the renderer could not start: ${reason}`));
      };
      worker.postMessage(module);
      this.post = (call) => worker.postMessage(call);
      this.early.splice(0).forEach(this.post);
      return worker;
    });
    this.worker.catch((error: unknown) => this.stop(error));
  }

  /** Calls run in the order that they are made. */
  call(session: number, method: Method, given: unknown[]): Promise<unknown> {
    const report = typeof given.at(-1) === "function" ? (given.at(-1) as Pending["report"]) : undefined;
    const call: Call = {
      id: ++this.lastId,
      session,
      method,
      args: report ? given.slice(0, -1) : given,
      reports: !!report,
    };
    return new Promise((resolve, reject) => {
      this.pending.set(call.id, { session, resolve, reject, report });
      this.post(call);
    });
  }

  /** Ends the worker. Calls of the `culprit` session, or of all if none is named, fail with `reason`. */
  stop(reason: unknown, culprit?: number): void {
    this.alive = false;
    this.worker.then((worker) => worker.terminate()).catch(() => {});
    for (const { session, reject } of this.pending.values()) {
      reject(culprit === undefined || session === culprit ? reason : new Displaced());
    }
    this.pending.clear();
  }

  private receive(reply: Reply): void {
    const call = this.pending.get(reply.id);
    if (!call) return;
    switch (reply.kind) {
      case "progress":
        call.report?.(...reply.values);
        return;
      case "crash":
        this.stop(
          new Error(`the renderer stopped on this script, perhaps for lack of memory (${reply.message})`),
          call.session,
        );
        return;
      case "needsFull":
        call.reject(new NeedsFull());
        break;
      case "error":
        call.reject(new Error(reply.message));
        break;
      case "result":
        call.resolve(reply.value);
    }
    this.pending.delete(reply.id);
  }
}
