import { initSync, Session } from "../../pkg/full/mdl.js";
import { serveCalls } from "./worker.ts";

serveCalls({ initSync, Session });
