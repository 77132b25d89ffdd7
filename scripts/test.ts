// npm test [-- SUITE... [--quick]]: builds what it needs and runs every suite, or only the named ones.
import { buildAll, QUICK } from "./build-all.ts";
import { fail, filesUnder, fingerprint, run, runTool, which } from "./shell.ts";
import { findChromium, nativeEnv, wasmCargo } from "./toolchain.ts";

async function nodeTests(folder: string): Promise<void> {
  await buildAll();
  const files = filesUnder(folder).filter((file) => file.endsWith(".test.js"));
  run(process.execPath, ["--import=tsx", "--test", "--test-reporter=spec", ...files], nativeEnv());
}

const SUITES: Record<string, () => void | Promise<void>> = {
  native: () => run("cargo", ["test"], nativeEnv()),
  wasm: () => {
    findChromium();
    const driver = process.env.CHROMEDRIVER ?? which("chromedriver");
    if (!driver) fail("Install ChromeDriver (apt install chromium-driver), or set CHROMEDRIVER to its path.");
    const env = { CHROMEDRIVER: driver, WASM_BINDGEN_TEST_TIMEOUT: "300", MDL_SCENES: fingerprint(["tests/scenes"]) };
    wasmCargo("test", ["--features=full", "--profile=quick", "--test=wasm"], env);
  },
  api: () => nodeTests("tests/api"),
  browser: async () => {
    findChromium();
    await buildAll();
    run("cargo", ["build"], nativeEnv());
    runTool("@playwright/test", "playwright", ["test"], { ...process.env, MDL_QUICK: QUICK ? "1" : "" });
  },
  firefox: () => {
    process.env.FIREFOX ??=
      which("firefox", "firefox-esr") ?? fail("Install Firefox (apt install firefox-esr), or set FIREFOX to its path.");
    return nodeTests("tests/firefox");
  },
  packages: () => nodeTests("tests/packages"),
};

const named = process.argv.slice(2).filter((argument) => !argument.startsWith("--"));
for (const name of named.length > 0 ? named : Object.keys(SUITES)) {
  const suite = SUITES[name] ?? fail(`There is no suite "${name}". Choose from: ${Object.keys(SUITES).join(", ")}.`);
  console.error(`\n── ${name} tests ──`);
  await suite();
}
