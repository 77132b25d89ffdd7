// Each mesh reader through the JavaScript API. Our time runs until the mesh is ready to draw, so it also has welding,
// normals and clusters. three.js parses the file, and makes normals with creases where it has none that are smooth.
import { mkdirSync, writeFileSync } from "node:fs";
import type { BufferGeometry, Mesh } from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";
import { OBJLoader } from "three/examples/jsm/loaders/OBJLoader.js";
import { STLLoader } from "three/examples/jsm/loaders/STLLoader.js";
import { VRMLLoader } from "three/examples/jsm/loaders/VRMLLoader.js";
import { toCreasedNormals } from "three/examples/jsm/utils/BufferGeometryUtils.js";
import { loadScene } from "../www/package/node.ts";
import { checkSamePicture, fastest, type Group, NEARLY_LINEAR, type Pixels } from "./measure.ts";
import { memoryFor } from "./memory.ts";
import { MESH_SCRIPT, type MeshFormat, meshFiles } from "./samples.ts";

const FORMATS: MeshFormat[] = ["OBJ", "binary STL", "text STL", "glTF", "VRML", "DirectX", "S3D"];
/** A million triangles of text STL are past the limit on a file's size. */
const largest = (format: MeshFormat): number => (format === "text STL" ? 500_000 : 1_000_000);

/** Each gives the geometry if that still needs normals. */
const PEERS: Partial<Record<MeshFormat, (file: ArrayBuffer) => Promise<BufferGeometry | undefined>>> = {
  OBJ: async (file) => void new OBJLoader().parse(new TextDecoder().decode(file)),
  "binary STL": async (file) => new STLLoader().parse(file),
  "text STL": async (file) => new STLLoader().parse(file),
  glTF: async (file) => ((await new GLTFLoader().parseAsync(file, "")).scene.children[0] as Mesh).geometry,
  VRML: async (file) => void new VRMLLoader().parse(new TextDecoder().decode(file), ""),
};

async function load(ring: Uint8Array, draw = false): Promise<Pixels> {
  const scene = await loadScene(MESH_SCRIPT, { files: { ring } });
  const [problem] = scene.diagnostics;
  if (problem) throw new Error(problem.message);
  const pixels = draw ? scene.render().data : new Uint8Array();
  scene.free();
  return pixels;
}

/** Wasm memory never shrinks, so what it has grown by once the mesh is drawn is its peak. */
function memoryWith(ring: Uint8Array): number {
  mkdirSync("target/bench", { recursive: true });
  writeFileSync("target/bench/ring", ring);
  return memoryFor(MESH_SCRIPT, 'setFile("ring", readFileSync("target/bench/ring")); session.pixels(0, {})');
}

export const group: Group = {
  title: "a mesh file until it is ready to draw, beside three.js, then beside ten times a tenth",
  async *run() {
    const files = new Map([5e4, 1e5, 5e5, 1e6].map((triangles) => [triangles, meshFiles(triangles)]));
    const file = (format: MeshFormat, triangles: number): Buffer => files.get(triangles)?.(format) ?? Buffer.of();
    const expected = await load(file("OBJ", 1e5), true);
    for (const format of FORMATS) {
      const triangles = largest(format);
      const [small, large] = [file(format, triangles / 10), file(format, triangles)];
      // The left-handed formats are read as their mirror image, and the torus is its own.
      checkSamePicture(format, await load(file(format, 1e5), true), expected);
      const [tenth, whole] = [await fastest(() => load(small), 3), await fastest(() => load(large), 2)];
      const [parse, { buffer }] = [PEERS[format], new Uint8Array(small)];
      const name = (count: number): string => `${format}, ${count / 1000}k`;
      if (parse) {
        const smooth = (geometry?: BufferGeometry): unknown => geometry && toCreasedNormals(geometry);
        const [alone, peer] = [
          await fastest(() => parse(buffer), 2),
          await fastest(() => parse(buffer).then(smooth), 2),
        ];
        const detail = `three.js, whose parsing alone takes ${alone.toFixed(1)} ms`;
        yield { name: name(triangles / 10), ours: tenth, peer, unit: "ms", goal: 1, detail };
      }
      const detail = `ten times a tenth; ${(large.length / 1e6).toFixed(0)} MB of file`;
      yield { name: name(triangles), ours: whole, peer: 10 * tenth, unit: "ms", goal: NEARLY_LINEAR, detail };
      yield { name: name(triangles), ours: memoryWith(large), peer: 256_000, unit: "kB", goal: 1, detail: "memory" };
    }
  },
};
