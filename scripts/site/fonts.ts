// The site's two typefaces, cut down to the characters and weights that it uses. Other characters use the system's.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import subsetFont from "subset-font";

export const FONT_PACKAGES = {
  sans: { family: "inter", weight: { min: 400, max: 650 }, features: ["kern", "tnum"] },
  // No ligatures: a student should see the characters that they typed.
  mono: { family: "jetbrains-mono", weight: 400, features: [] },
};

const CHARACTERS = `${String.fromCharCode(...Array.from({ length: 95 }, (_, i) => 32 + i))}·×…’“”–é°\u2007`;

export function fontFolder(family: string): string {
  return `node_modules/@fontsource-variable/${family}`;
}

export async function buildFonts(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  for (const [name, { family, weight, features }] of Object.entries(FONT_PACKAGES)) {
    const whole = readFileSync(`${fontFolder(family)}/files/${family}-latin-wght-normal.woff2`);
    const options = { targetFormat: "woff2", variationAxes: { wght: weight }, keepFeatures: features } as const;
    writeFileSync(`${folder}/${name}.woff2`, await subsetFont(whole, CHARACTERS, options));
  }
}
