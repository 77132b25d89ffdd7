#!/usr/bin/env node
// npx mdl-playground
import { fileURLToPath } from "node:url";
import { announce } from "./server.ts";

await announce(fileURLToPath(new URL("../../dist", import.meta.url)));
