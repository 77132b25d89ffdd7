// Editor help in a script of 20,000 lines, through the calls that the page makes, beside one frame of a 60 Hz screen.
import { readFileSync } from "node:fs";
import { initSync, Session } from "../pkg/full/mdl.js";
import { fastest, type Group } from "./measure.ts";
import { longScript } from "./playground.ts";

export const group: Group = {
  title: "editor help at 20,000 lines, where the peer is one 60 Hz frame",
  async *run() {
    initSync({ module: readFileSync("pkg/full/mdl_bg.wasm") });
    const source = longScript(20_000);
    const at = source.lastIndexOf("size") + 2;
    const session = new Session();
    const calls: Record<string, () => unknown> = {
      "read after an edit": () => session.load(source),
      complete: () => session.complete(at),
      signature: () => session.signature(at),
      hover: () => session.hover(at, 0, {}),
      "chips and folds": () => session.landmarks(at - 2000, at),
    };
    for (const [name, call] of Object.entries(calls)) {
      yield { name, ours: await fastest(call), peer: 16, unit: "ms", goal: 1, detail: "" };
    }
  },
};
