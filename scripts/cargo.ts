// npm run cargo -- COMMAND [ARGS]: runs cargo for the wasm target, with the toolchain that the build uses.
import { wasmCargo } from "./toolchain.ts";

const [command = "check", ...args] = process.argv.slice(2);
wasmCargo(command, args);
