import { Engine } from "../engine/engine.ts";
import { playerIcon } from "../player/icons.ts";
import { currentScene, type Player } from "../player/state.ts";
import { fragmentFor } from "../share/link.ts";
import { h } from "../ui/dom.ts";
import { sentence } from "../ui/text.ts";
import type { Host } from "./host.ts";

/** A link to the scene as it stands. Making one takes the full module, so it waits until someone reaches for it. */
export function openInPlayground(player: Player, { pool, playground }: Host): HTMLElement {
  const label = "Open in playground";
  const link = h(
    "a",
    {
      class: "button quiet square open",
      href: playground,
      target: "_blank",
      rel: "noopener",
      title: label,
      "aria-label": label,
    },
    playerIcon("open"),
  );

  async function refresh(): Promise<void> {
    const engine = new Engine(pool, "full");
    try {
      link.href = `${playground}#${await fragmentFor(currentScene(player.state), engine)}`;
    } finally {
      engine.release();
    }
  }

  // Ahead of the click, so that the browser's own "copy link" and "open in new tab" have the address too.
  for (const type of ["pointerenter", "focus"]) link.addEventListener(type, () => refresh().catch(() => {}));
  link.addEventListener("click", (event) => {
    event.preventDefault();
    refresh().then(
      () => open(link.href, "_blank", "noopener"),
      (error: unknown) => player.update({ failure: sentence(error) }),
    );
  });
  return link;
}
