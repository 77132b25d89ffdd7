// <mdl-scene>: where an embed gets its scene, and when it runs.
import { Engine } from "../engine/engine.ts";
import { createPlayer, makeScene, openScene, type Player, type Scene } from "../player/state.ts";
import { fetchScene, sceneFromLink } from "../share/open.ts";
import css from "../styles/embed.css?inline";
import { h, prefersStillness } from "../ui/dom.ts";
import { sentence } from "../ui/text.ts";
import type { Host } from "./host.ts";
import { collect, OPTION_NAMES, readOptions, splitComment } from "./options.ts";
import { followScheme, watchPageScheme } from "./scheme.ts";
import { embedView } from "./view.ts";
import { withViewOptions } from "./view-options.ts";

export interface SceneElement extends HTMLElement {
  /** A scene to show in place of the element's `src`, `link` or text. Set it before adding the element to the page. */
  scene?: Scene;
}

/** A script as it was before it was indented to fit the HTML around it. */
function dedent(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(indent)).join("\n");
}

/** Books and slide decks listen for keys on the whole page. They keep all but those that our controls use. */
function keepOwnKeys(event: Event): void {
  const { key } = event as KeyboardEvent;
  const [target] = event.composedPath();
  const onButton = target instanceof HTMLButtonElement || target instanceof HTMLAnchorElement;
  if (!onButton || key === " " || key === "Enter") event.stopPropagation();
}

export function defineElement(host: Host): void {
  // A constructed sheet is shared by every embed, and needs nothing from a Content Security Policy.
  const styles = new CSSStyleSheet();
  styles.replaceSync(css);
  watchPageScheme();

  const nearView = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) (target as MdlScene).setInView(isIntersecting);
    },
    { rootMargin: "100px" },
  );

  class MdlScene extends HTMLElement implements SceneElement {
    static observedAttributes = ["src", "link", ...OPTION_NAMES];
    declare scene?: Scene;
    private readonly root = this.attachShadow({ mode: "open" });
    private connection?: AbortController;
    private player?: Player;
    private inView = false;
    /** Counts the starts, so that a slow fetch cannot replace a later scene. */
    private starts = 0;
    private whenInView?: () => void;

    constructor() {
      super();
      this.root.adoptedStyleSheets = [styles];
      for (const type of ["keydown", "keypress", "keyup"]) this.addEventListener(type, keepOwnKeys);
    }

    connectedCallback(): void {
      this.connection = new AbortController();
      followScheme(this, this.connection.signal);
      nearView.observe(this);
      if (this.starts === 0) this.start();
    }

    disconnectedCallback(): void {
      this.connection?.abort();
      nearView.unobserve(this);
      this.setInView(false);
    }

    attributeChangedCallback(): void {
      if (this.starts > 0) this.start();
    }

    setInView(inView: boolean): void {
      this.inView = inView;
      this.player?.update({ active: inView });
      if (!inView) return;
      this.whenInView?.();
      this.whenInView = undefined;
    }

    private start(): void {
      const start = ++this.starts;
      this.player?.update({ active: false });
      this.player = this.whenInView = undefined;
      const engine = new Engine(host.pool, "viewer");
      const [link, src] = [this.getAttribute("link"), this.getAttribute("src")];
      if (this.scene || (link === null && src === null)) {
        this.show(this.scene ?? makeScene({ source: dedent(this.textContent) }), engine);
        return;
      }
      this.root.replaceChildren(h("div", { class: "embed waiting" }));
      this.whenInView = () => {
        (link === null ? fetchScene(src ?? "", engine) : sceneFromLink(link, engine)).then(
          (scene) => (start === this.starts ? this.show(scene, engine) : engine.release()),
          (error: unknown) => {
            engine.release();
            if (start === this.starts) this.fail(error);
          },
        );
      };
      this.setInView(this.inView);
    }

    private show(scene: Scene, engine: Engine): void {
      try {
        const { written, source } = splitComment(scene.source);
        // A code block showed its text, so it goes on showing it.
        const defaults = this.hasAttribute("fenced") ? { mode: "editor" } : {};
        const given = { ...defaults, ...written, ...collect((name) => this.getAttribute(name)) };
        const options = readOptions(given);
        const opening = {
          ...scene,
          source,
          frame: options.frame ?? scene.frame,
          view: withViewOptions({ ...scene.view, ...options.view }, given),
        };
        this.player = createPlayer();
        openScene(this.player, opening, options.autoplay && !prefersStillness());
        this.player.update({ active: this.inView });
        this.root.replaceChildren(embedView(this.player, engine, options, host));
      } catch (error) {
        this.fail(error);
      }
    }

    private fail(error: unknown): void {
      this.root.replaceChildren(
        h("div", { class: "embed" }, h("p", { class: "failure", role: "alert" }, sentence(error))),
      );
    }
  }

  customElements.define("mdl-scene", MdlScene);
}
