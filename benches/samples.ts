// One torus as each kind of mesh file, and one busy picture, at any size.
import { FLOATS_A_VERTEX, ring } from "./scenes.ts";

type Triple = [number, number, number];
interface Lists {
  points: Triple[];
  faces: Triple[];
}

const fixed = (point: Triple, gap = " "): string => point.map((value) => value.toFixed(6)).join(gap);
const corners = ({ points }: Lists, face: Triple): Triple[] => face.map((index) => points[index] ?? [0, 0, 0]);
const text = (...lines: (string | string[])[]): Buffer => Buffer.from(lines.flat().join("\n"));
const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);

function binaryStl(lists: Lists): Buffer {
  const file = Buffer.alloc(84 + 50 * lists.faces.length);
  file.writeUInt32LE(lists.faces.length, 80);
  for (const [index, face] of lists.faces.entries()) {
    for (const [at, value] of corners(lists, face).flat().entries()) file.writeFloatLE(value, 96 + 50 * index + 4 * at);
  }
  return file;
}

function textStl(lists: Lists): Buffer {
  const vertices = (face: Triple): string[] => corners(lists, face).map((point) => `vertex ${fixed(point)}\n`);
  const facet = (face: Triple): string => `facet normal 0 0 0\nouter loop\n${vertices(face).join("")}endloop\nendfacet`;
  return text("solid ring", lists.faces.map(facet), "endsolid ring");
}

function glb({ points, faces }: Lists): Buffer {
  const [positions, indices] = [Float32Array.from(points.flat()), Uint32Array.from(faces.flat())];
  const data = Buffer.concat([Buffer.from(positions.buffer), Buffer.from(indices.buffer)]);
  const description = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: points.length, type: "VEC3", min: [-1, -1, -1], max: [1, 1, 1] },
      { bufferView: 0, componentType: 5125, count: indices.length, type: "SCALAR", byteOffset: positions.byteLength },
    ],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length }],
  });
  const json = text(description.padEnd(4 * Math.ceil(description.length / 4)));
  const header = [text("glTF"), words(2, 28 + json.length + data.length)];
  return Buffer.concat([...header, words(json.length), text("JSON"), json, words(data.length), text("BIN\0"), data]);
}

const WRITERS = {
  "binary STL": binaryStl,
  "text STL": textStl,
  glTF: glb,
  VRML: ({ points, faces }: Lists): Buffer =>
    text(
      "#VRML V2.0 utf8\nShape { geometry IndexedFaceSet { coord Coordinate { point [",
      points.map((point) => `${fixed(point)},`),
      "] } coordIndex [",
      faces.map((face) => `${face.join(", ")}, -1,`),
      "] } }",
    ),
  DirectX: ({ points, faces }: Lists): Buffer =>
    text(
      `xof 0303txt 0032\nMesh {\n${points.length};`,
      points.map((point) => `${fixed(point, ";")};,`),
      `${faces.length};`,
      faces.map((face) => `3;${face.join()};,`),
      "}",
    ),
  S3D: ({ points, faces }: Lists): Buffer =>
    text(
      `// version\n103\n0,${faces.length},${points.length},0,1,0,0`,
      faces.map((face) => `-1, ${face.map((index) => `${index},0,0`).join(", ")}`),
      points.map((point) => fixed(point, ",")),
    ),
};

export type MeshFormat = "OBJ" | keyof typeof WRITERS;

/** Gives a function that writes a torus of about this many triangles. Only the OBJ file has normals. */
export function meshFiles(triangles: number): (format: MeshFormat) => Buffer {
  const columns = Math.round(Math.sqrt(triangles / 4));
  const { meshes, files } = ring("", 2 * columns, columns);
  const triples = (values: ArrayLike<number> = [], stride = 3): Triple[] =>
    Array.from({ length: values.length / stride }, (_, n) => [0, 1, 2].map((at) => values[stride * n + at]) as Triple);
  const lists = { points: triples(meshes[0]?.vertices, FLOATS_A_VERTEX), faces: triples(meshes[0]?.indices) };
  return (format) => (format === "OBJ" ? text(Object.values(files)) : WRITERS[format](lists));
}

/** Shows the mesh file called `ring`. */
export const MESH_SCRIPT = "size 100 100\nmove 50 50 0\nscale 45 45 45\nrotate x 55\nmesh :ring";

/** Smooth shading over a cloudy backdrop, so that neither runs nor noise flatter a format. */
export const busyPicture = (side: number): string => `size ${side} ${side}\nwindow 0 0 100 100\nshading phong
  material cloud texture=noise color=orange color2=teal tiles=3 mode=replace
  box cloud 0 100 -50 100 100 1
  for i 1 40 { sphere random(100) random(100) 0 random(3, 9) color=hsv(9 * i, 0.7, 1) }`;

/** The larger has ten times the pixels. */
export const SIDES = [632, 2000] as const;
