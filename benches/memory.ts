import { execFileSync } from "node:child_process";

/** The kilobytes that the wasm memory of a new process grows by, when a session loads a script and makes a call. */
export function memoryFor(source: string, call = "pixels(0, {})"): number {
  const program = `
    import { readFileSync } from "node:fs";
    import { initSync, Session } from "./pkg/full/mdl.js";
    const { memory } = initSync({ module: readFileSync("pkg/full/mdl_bg.wasm") });
    const before = memory.buffer.byteLength;
    const session = new Session();
    session.load(readFileSync(0, "utf8"));
    session.${call};
    console.log((memory.buffer.byteLength - before) / 1000);`;
  return Number(execFileSync(process.execPath, ["--input-type=module", "-e", program], { input: source }));
}
