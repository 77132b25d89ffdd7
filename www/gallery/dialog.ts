// The examples. Each script's first line is its title, and the comment after that says what it shows.
import "../styles/gallery.css";
import groups from "../../examples/gallery.json";
import { makeScene, type Scene } from "../player/state.ts";
import { openDialog } from "../ui/dialog.ts";
import { h } from "../ui/dom.ts";
import { withCode } from "../ui/text.ts";

const SCRIPTS = import.meta.glob<string>("../../examples/*.mdl", { query: "?raw", import: "default", eager: true });
const THUMBNAILS = import.meta.glob<string>("../../pkg/thumbnails/*", {
  query: "?url",
  import: "default",
  eager: true,
});

function card(name: string, open: (scene: Scene) => void): HTMLElement {
  const source = SCRIPTS[`../../examples/${name}.mdl`] ?? "";
  const [title = name, ...about] =
    /^(\/\/.*\n)*/
      .exec(source)?.[0]
      .replace(/^\/\/ ?/gm, "")
      .split("\n") ?? [];
  const thumbnail = h("img", { loading: "lazy", alt: "", src: THUMBNAILS[`../../pkg/thumbnails/${name}.png`] });
  return h(
    "li",
    {},
    h(
      "button",
      { type: "button", onclick: () => open(makeScene({ name, source })) },
      thumbnail,
      /^(frames|vary|tween) /m.test(source) && h("span", { class: "moves" }, "Animated"),
      h("strong", {}, title),
      h("span", { class: "note" }, ...withCode(about.join(" ").trim())),
    ),
  );
}

export function openGallery(open: (scene: Scene) => void): void {
  function choose(scene: Scene): void {
    dialog.close();
    open(scene);
  }
  const notes = h("a", { href: "notes.html", target: "_blank" }, "sample course notes");
  const dialog = openDialog(
    "Examples",
    h("p", { class: "note" }, "Each opens as a new document. For a guided start, read the ", notes, "."),
    ...Object.entries(groups).map(([heading, names]) =>
      h("section", {}, h("h3", {}, heading), h("ul", {}, ...names.map((name) => card(name, choose)))),
    ),
  );
  dialog.classList.add("gallery");
}
