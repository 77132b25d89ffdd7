// npm run build [-- --quick]: writes the static site to dist/ and the JavaScript API to pkg/.
import { buildAll } from "./build-all.ts";

await buildAll();
