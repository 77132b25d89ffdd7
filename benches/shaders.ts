// MDL's default lighting in GLSL ES 3, for both peers. Flat shading lights one vertex a facet, the cheapest way.
import type { Scene } from "./scenes.ts";

const LIGHTING = `
precision highp float;
uniform vec3 paint;
vec3 lit(vec3 direction) {
  vec3 n = normalize(direction), l = normalize(vec3(0.5, 0.75, 1.0));
  float facing = dot(n, l), glint = max(0.0, 2.0 * facing * n.z - l.z);
  glint *= glint;
  return paint * (50.0 / 255.0 + max(0.0, facing)) + 0.5 * glint * glint;
}`;

/** Without their #version line, which three.js adds itself. */
export function shaders({ width, height, shading }: Scene): { vertex: string; fragment: string } {
  const flat = shading === "flat";
  // The picture is drawn upside down, so that pixels read back from the top row as ours do. That reverses windings.
  const vertex = `${LIGHTING}
uniform mat4 modelMatrix;
in vec3 position;
in vec3 ${flat ? "facet" : "normal"};
${flat ? "flat " : ""}out vec3 carried;
void main() {
  vec3 pixel = (modelMatrix * vec4(position, 1.0)).xyz;
  gl_Position = vec4(2.0 * pixel.x / ${width}.0 - 1.0, 1.0 - 2.0 * pixel.y / ${height}.0, pixel.z / -1000.0, 1.0);
  carried = ${flat ? "lit(mat3(modelMatrix) * facet)" : "mat3(modelMatrix) * normal"};
}`;
  const fragment = `${LIGHTING}
${flat ? "flat " : ""}in vec3 carried;
out vec4 color;
void main() { color = vec4(${flat ? "carried" : "lit(carried)"}, 1.0); }`;
  return { vertex, fragment };
}
