// Installs the packages outside the checkout, as their users do, and runs them.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

const scratch = mkdtempSync(join(tmpdir(), "mdl-packages-"));
const repository = join(scratch, "repository");
const target = resolve(process.env.CARGO_TARGET_DIR ?? "target");
// Without the variables through which `npm test` would tell a nested npm about this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(cache|registry))|INIT_CWD|NODE_TEST)/.test(name)),
);
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

function folder(name) {
  mkdirSync(join(scratch, name));
  return join(scratch, name);
}

before(() => {
  // A repository of the working tree as it stands, so that changes are tested before they are committed.
  const files = run(".", "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter(existsSync)) cpSync(file, join(repository, file));
  run(repository, "git", "init", "-q");
  run(repository, "git", "add", "-A");
  run(repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "Test");
});
after(() => rmSync(scratch, { recursive: true }));

async function checkNpmPackage(project, specifier) {
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  run(project, "npm", "install", "--prefer-offline", specifier);

  const script = `import { loadScene, type Picture } from "mdl-playground";
    const picture: Picture = (await loadScene("size 4 4 box 0 4 0 4 4 4")).render(0);
    console.log(picture.data.slice(0, 4).join());`;
  writeFileSync(join(project, "use.ts"), script);
  run(
    project,
    process.execPath,
    resolve("node_modules/typescript/bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    "use.ts",
  );
  assert.equal(run(project, process.execPath, "use.js"), "143,143,143,255\n");

  // In a process group of its own, since npx starts the server as a grandchild.
  const server = spawn("npx", ["--no", "mdl-playground"], { cwd: project, env: { ...env, PORT: "0" }, detached: true });
  try {
    const [url] = /http:\S+/.exec(String((await once(server.stdout, "data"))[0]));
    assert.match(await (await fetch(url)).text(), /<title>MDL Playground/);
    const [module] = /assets\/[^"]+/.exec(await (await fetch(`${url}embed.js`)).text());
    assert.equal((await fetch(url + module)).status, 200);
  } finally {
    process.kill(-server.pid);
  }
}

function checkCommand(root, ...from) {
  // Unoptimised, and on the dependencies that the native tests have built, since only the packaging is in question.
  const quickly = ["--debug", "--target-dir", target, "--config", "profile.dev.package.mdl-playground.opt-level=0"];
  run(root, "cargo", "install", "--locked", "--root", root, ...quickly, ...from);
  writeFileSync(join(root, "a.mdl"), "size 4 4 box 0 4 0 4 4 4");
  run(root, join(root, "bin/mdl"), "render", "a.mdl", "-o", "a.ppm");
  assert.deepEqual([...readFileSync(join(root, "a.ppm")).subarray(-3)], [143, 143, 143]);
}

test("npm, from the tarball", async () => {
  const project = folder("tarball");
  run(".", "npm", "pack", "--pack-destination", project);
  await checkNpmPackage(project, `./${readdirSync(project)[0]}`);
});

test("npm, from a git URL", () => checkNpmPackage(folder("npm-git"), `git+${pathToFileURL(repository)}`));

test("cargo, from the crate", () => {
  const root = folder("crate");
  run(repository, "cargo", "package", "--no-verify", "--target-dir", root);
  const crate = readdirSync(join(root, "package")).find((name) => name.endsWith(".crate"));
  run(root, "tar", "xzf", join("package", crate));
  checkCommand(root, "--path", crate.replace(/\.crate$/, ""));
});

test("cargo, from a git URL", () => checkCommand(folder("cargo-git"), "--git", pathToFileURL(repository).href));
