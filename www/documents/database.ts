// Documents in IndexedDB. This is stored data: a later version may add to it, and must still read it.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Files, Script } from "../engine/engine.ts";

export interface DocumentRecord {
  id: string;
  /** Counts the writes. A writer says which revision it started from, so that it cannot undo another tab's work. */
  revision: number;
  name: string;
  source: string;
  /** When it was last written, in milliseconds since 1970. */
  updated: number;
}

export interface Contents extends Script {
  name: string;
}

/** What a tab knows to be in the database. */
export interface Saved extends Contents {
  id: string;
  revision: number;
}

interface Schema extends DBSchema {
  documents: { key: string; value: DocumentRecord };
  /** Apart from the documents, so that a key press does not write a large mesh again. */
  files: { key: [document: string, name: string]; value: { document: string; name: string; bytes: Uint8Array } };
}

const VERSION = 1;
let connection: Promise<IDBPDatabase<Schema>> | undefined;

async function database(): Promise<IDBPDatabase<Schema>> {
  const forget = (): void => {
    connection = undefined;
  };
  connection ??= openDB<Schema>("mdl-playground", VERSION, {
    upgrade(db) {
      db.createObjectStore("documents", { keyPath: "id" });
      db.createObjectStore("files", { keyPath: ["document", "name"] });
    },
    // A newer version in another tab cannot upgrade the database until this one lets go.
    blocking: (_current, _next, event) => (event.target as IDBDatabase).close(),
    terminated: forget,
  });
  connection.catch(forget);
  return connection;
}

/** Arrays sort after every string, so this spans all names. */
function filesOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id], [id, []]);
}

export function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(1)).toString();
}

/** Newest first. */
export async function listDocuments(): Promise<DocumentRecord[]> {
  return (await (await database()).getAll("documents")).sort((a, b) => b.updated - a.updated);
}

export async function readDocument(id: string): Promise<Saved | undefined> {
  const transaction = (await database()).transaction(["documents", "files"]);
  const record = await transaction.objectStore("documents").get(id);
  const files = await transaction.objectStore("files").getAll(filesOf(id));
  return record && { ...record, files: new Map(files.map(({ name, bytes }) => [name, bytes])) };
}

/**
 * Writes `contents` as the next revision of the document `id`, which this tab last saw as `base`.
 * If the stored revision is any other, it writes nothing and returns nothing.
 */
export async function writeDocument(id: string, contents: Contents, base?: Saved): Promise<Saved | undefined> {
  const { name, source, files } = contents;
  const transaction = (await database()).transaction(["documents", "files"], "readwrite");
  const [documents, fileStore] = [transaction.objectStore("documents"), transaction.objectStore("files")];
  if ((await documents.get(id))?.revision !== base?.revision) return undefined;

  const revision = (base?.revision ?? 0) + 1;
  const before: Files = base?.files ?? new Map();
  const gone = [...before.keys()].filter((file) => !files.has(file));
  const changed = [...files].filter(([file, bytes]) => before.get(file) !== bytes);
  await Promise.all([
    transaction.done,
    documents.put({ id, revision, name, source, updated: Date.now() }),
    ...gone.map((file) => fileStore.delete([id, file])),
    ...changed.map(([file, bytes]) => fileStore.put({ document: id, name: file, bytes })),
  ]);
  return { id, revision, name, source, files };
}
