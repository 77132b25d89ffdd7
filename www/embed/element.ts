// <mdl-scene>: where an embed gets its scene, and when it runs.
import { Engine } from "../engine/engine.ts";
import { createPlayer, makeScene, openScene, type Player, type Scene } from "../player/state.ts";
import { sceneAt, sceneFromLink } from "../share/open.ts";
import css from "../styles/embed.css?inline";
import { h, prefersStillness, styleSheet } from "../ui/dom.ts";
import { failedDownload, sentence } from "../ui/text.ts";
import type { Host } from "./host.ts";
import { collect, OPTION_NAMES, readOptions, splitComment, VIEW_OPTION_NAMES } from "./options.ts";
import { followScheme, watchPageScheme } from "./scheme.ts";
import { embedView } from "./view.ts";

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
  const styles = styleSheet(css);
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
      const isLatest = (): boolean => start === this.starts;
      const open = async (coming: Scene | Promise<Scene>): Promise<void> => {
        try {
          const show = await this.prepare(await coming, engine);
          if (isLatest()) show();
          else engine.release();
        } catch (error) {
          engine.release();
          if (isLatest()) this.fail(error);
        }
        if (isLatest()) this.dispatchEvent(new Event("loadend"));
      };
      this.root.replaceChildren(h("div", { class: "embed waiting" }));
      if (this.scene || (link === null && src === null)) {
        void open(this.scene ?? makeScene({ source: dedent(this.textContent) }));
        return;
      }
      this.whenInView = () => open(link === null ? sceneAt(src ?? "", engine) : sceneFromLink(link, engine));
      this.setInView(this.inView);
    }

    /** Reads the options and fetches the parts that they call for. The result puts the scene on the page. */
    private async prepare(scene: Scene, engine: Engine): Promise<() => void> {
      const { written, source } = splitComment(scene.source);
      // A code block showed its text, so it goes on showing it.
      const defaults = this.hasAttribute("fenced") ? { mode: "editor" } : {};
      const given = { ...defaults, ...written, ...collect((name) => this.getAttribute(name)) };
      const options = readOptions(given);
      const isPlain =
        options.mode !== "editor" && !options.knobs.length && !VIEW_OPTION_NAMES.some((name) => name in given);
      const extras = isPlain ? undefined : await import("./extras.ts").catch(failedDownload);
      const view = { ...scene.view, ...options.view };
      const frame = options.frame ?? scene.frame;
      const opening = { ...scene, source, frame, view: extras?.withViewOptions(view, given) ?? view };
      return () => {
        if (extras) this.root.adoptedStyleSheets = [styles, extras.styles];
        this.player = createPlayer();
        openScene(this.player, opening, options.autoplay && !prefersStillness());
        this.player.update({ active: this.inView });
        this.root.replaceChildren(embedView(this.player, engine, options, host, extras));
      };
    }

    private fail(error: unknown): void {
      this.root.replaceChildren(
        h("div", { class: "embed" }, h("p", { class: "failure", role: "alert" }, sentence(error))),
      );
    }
  }

  customElements.define("mdl-scene", MdlScene);
}
