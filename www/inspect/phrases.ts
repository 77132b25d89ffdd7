import type { Inspection, View } from "../engine/protocol.ts";

/** `shadowBuffer` as `shadow buffer`. */
export function spelledOut(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

/** A phrase for each setting that changes the picture. */
export function inspectionPhrases({
  operation,
  cull,
  zBuffer,
  show,
  quantizer,
  colors,
  bits,
}: Inspection = {}): unknown[] {
  return [
    operation !== undefined && `up to step ${operation + 1}`,
    cull !== undefined && `culling ${cull ? "on" : "off"}`,
    zBuffer === false && "z-buffer off",
    show && spelledOut(show),
    quantizer && `${colors ?? 16} colours`,
    bits && `${bits[0] + bits[1] + bits[2]}-bit colour`,
  ];
}

/** The same for two views that differ only in what the inspector is looking at, and so have the same picture. */
export function pictureKey({ inspect = {}, ...view }: View): string {
  const { operation, cull, zBuffer, show, quantizer, colors, bits } = inspect;
  return JSON.stringify([view, operation, cull, zBuffer, show, quantizer, colors, bits]);
}
