import { initSync, Session } from "../../pkg/viewer/mdl.js";
import { serveCalls } from "./worker.ts";

serveCalls({ initSync, Session });
