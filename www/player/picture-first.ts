import type { Player } from "./state.ts";

/** How long colours, help and saving wait for a slow picture. */
export const LONGEST_WAIT_MS = 40;

/** Settles once the canvas shows the present text. Other work on an edit waits for this, to stay out of its way. */
export function pictureFirst(player: Player): Promise<void> {
  const done = new AbortController();
  const timer = setTimeout(() => done.abort(), LONGEST_WAIT_MS);
  return new Promise((resolve) => {
    done.signal.addEventListener("abort", () => resolve(clearTimeout(timer)));
    player.watch(
      ({ drawing, source }) => [drawing?.source === source],
      (shown) => shown && done.abort(),
      done.signal,
    );
  });
}
