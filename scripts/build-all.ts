// The whole build. Each step is skipped while its inputs are unchanged.
import { chmodSync } from "node:fs";
import { fingerprint, runTool, unlessFresh } from "./shell.ts";
import { buildFonts } from "./site/fonts.ts";
import { buildWasm } from "./wasm.ts";

export const QUICK = process.argv.includes("--quick");

export async function buildAll(): Promise<void> {
  await buildWasm(QUICK);
  await unlessFresh("pkg/lib", fingerprint(["www/package", "pkg/full/mdl.d.ts", "tsconfig.json"]), () => {
    runTool("typescript", "tsc", ["-p", "www/package"]);
    chmodSync("pkg/lib/serve.js", 0o755);
  });
  await unlessFresh("pkg/fonts", fingerprint(["scripts/site/fonts.ts", "package-lock.json"]), () =>
    buildFonts("pkg/fonts"),
  );
  const siteInputs = [
    "www",
    "examples",
    "pkg/full",
    "pkg/viewer",
    "scripts/site",
    "vite.config.ts",
    "package-lock.json",
  ];
  await unlessFresh("dist", fingerprint(siteInputs), () => runTool("vite", "vite", ["build"]));
}
