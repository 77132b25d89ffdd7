import type { App } from "../page/app.ts";
import type { Drawn } from "../player/state.ts";

/** The picture, if the engine can be asked about it: not once it has moved on to a script that is slow, or failed. */
export function onCanvas({ player, engine }: App): Drawn | undefined {
  const { drawing, failure } = player.state;
  return !failure && drawing?.source === engine.script.source ? drawing : undefined;
}
