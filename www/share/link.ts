import type { Engine } from "../engine/engine.ts";
import type { Scene } from "../player/state.ts";

/** The fragment of a link to `scene`. */
export function fragmentFor(scene: Scene, engine: Engine): Promise<string> {
  engine.script = scene;
  return engine.call("writeLink", scene.name, scene.frame, scene.view);
}
