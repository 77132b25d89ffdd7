// npm runs this before it packs, and when it installs the package from a git URL.
import { realpathSync } from "node:fs";
import { buildAll } from "./build-all.ts";

// It also runs it after `npm install` in a checkout, where nobody has asked for a build yet.
const installing = ["install", "ci"].includes(process.env.npm_command ?? "");
if (!installing || realpathSync(process.env.INIT_CWD ?? ".") !== realpathSync(".")) await buildAll();
