import { readFile } from "node:fs/promises";
import { createApi } from "./api.ts";

export const { loadScene, encodeGif } = createApi(readFile);
