// The lighting sum, with its numbers filled in.
import type { LightTerm, Working } from "../engine/protocol.ts";
import { h } from "../ui/dom.ts";
import { decimal, type Lines, tuple } from "./parts.ts";

type Rgb = readonly number[];

/** One number, where red, green and blue have the same. */
function factor(values: Rgb): string {
  return values.every((value) => value === values[0]) ? decimal(values[0] ?? 0) : tuple(values);
}

function row(name: string, how: string, values: Rgb, kind?: string): HTMLElement {
  const head = h("th", { scope: "row" }, name, how && h("small", {}, how));
  return h("tr", { class: kind }, head, ...values.map((value) => h("td", {}, value.toFixed(1))));
}

export function colorTable(rows: [name: string, how: string, values: Rgb][], total: Rgb): HTMLElement {
  // Cut and not rounded, as the pixel is, so that 124.96 does not read as 125.
  const cut = total.map((value) => Math.floor(value * 10 + 1e-3) / 10);
  const heads = ["Term", "R", "G", "B"].map((name) => h("th", { scope: "col" }, name));
  const body = h("tbody", {}, ...rows.map((parts) => row(...parts)), row("Sum", "", cut, "total"));
  return h("table", { class: "sum" }, h("thead", {}, h("tr", {}, ...heads)), body);
}

/** Every row has its scale multiplied in, so that each column adds up to the sum. */
export function lightingSum(sum: Working, lines: Lines): HTMLElement {
  const [body, gloss] = [sum.bodyScale, [sum.glossScale, sum.glossScale, sum.glossScale]];
  const term = (name: string, how: string, values: Rgb, scale: Rgb): [string, string, Rgb] => [
    name,
    factor(scale) === "1" ? how : `${how} × surface ${factor(scale)}`,
    values.map((value, channel) => value * (scale[channel] ?? 1)),
  ];
  function ofLight(light: LightTerm): [string, string, Rgb][] {
    const name = light.span ? `light on line ${lines.number(light.span)}` : "default light";
    const color = `light ${factor(light.color)}`;
    const reaching = light.strength < 1 ? ` × ${decimal(light.strength)} that arrives` : "";
    const facing = light.facing > 0 ? `N·L ${decimal(light.facing)}` : `0, as N·L is ${decimal(light.facing)}`;
    const power = `${sum.blinn ? "N·H" : "R·V"} ${decimal(light.alignment)}^${sum.shininess}`;
    const highlight = light.highlight > 0 ? power : "0, as no highlight faces the eye";
    return [
      term(`Diffuse, ${name}`, `${color} × kd ${factor(sum.kd)}${reaching} × ${facing}`, light.diffuse, body),
      term(`Specular, ${name}`, `${color} × ks ${factor(sum.ks)}${reaching} × ${highlight}`, light.specular, gloss),
    ];
  }
  const rows = [
    term("Ambient", `ambient ${factor(sum.ambientLight)} × ka ${factor(sum.ka)}`, sum.ambient, body),
    ...sum.lights.flatMap(ofLight),
  ];
  if (sum.emission.some(Boolean)) rows.push(term("Emitted", factor(sum.emission), sum.emission, gloss));
  if (sum.reflected.some(Boolean)) rows.push(["Reflected", "the surroundings, mirrored", sum.reflected]);
  return colorTable(rows, sum.total);
}
