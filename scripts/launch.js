// Runs a TypeScript script of this folder, first installing the npm packages if they are missing or stale.
// This one file is JavaScript because it must work on a fresh clone, where nothing can read TypeScript yet.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";

/** @param {string} message @returns {never} */
function stop(message) {
  console.error(message);
  process.exit(1);
}

/** @returns {void} */
function installPackages() {
  const stamp = "node_modules/.installed-lock";
  const lock = readFileSync("package-lock.json", "utf8");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) return;
  // Under `npm pack --dry-run` or a global install, npm passes down settings that would stop this install.
  const command = "npm ci --ignore-scripts --include=dev --dry-run=false --global=false";
  if (spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] }).status !== 0)
    stop("npm could not install the packages.");
  writeFileSync(stamp, lock);
}

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) stop("Install Node.js 20.19 or later, from https://nodejs.org.");

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
installPackages();
process.argv.splice(1, 1);
const { register } = await import("tsx/esm/api");
register();
await import(pathToFileURL(process.argv[1] ?? stop("Usage: node scripts/launch.js SCRIPT")).href);
