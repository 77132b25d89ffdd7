// Files on their way in: loose, in a dropped or picked folder, or in a zip.
import { NO_SCRIPT } from "../engine/engine.ts";
import { askLimits, runJob } from "../engine/job.ts";
import { readBytes, toBlob } from "../ui/blobs.ts";

export interface Incoming {
  /** With `/` between folders. */
  path: string;
  blob: Blob;
}

/** What is dropped or picked. A folder is read only once the limits are known. */
export type Offer = File | FileSystemDirectoryEntry;

/** Folders such as `.git` hold thousands of files, and none that a script wants. */
const isHidden = (path: string): boolean => /(^|\/)(\.|node_modules(\/|$))/.test(path);

const isZip = ({ name }: Offer): boolean => /\.zip$/i.test(name);

async function* walk(entry: FileSystemEntry): AsyncGenerator<Incoming> {
  if (isHidden(entry.name)) return;
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    yield { path: entry.fullPath.slice(1), blob };
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A long folder comes in batches, and then an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    for (const child of batch) yield* walk(child);
  }
}

async function unzip(zip: File): Promise<Incoming[]> {
  const bytes = await readBytes(zip);
  const files = await runJob(NO_SCRIPT, (engine) => engine.call("unzip", bytes)).catch((error: Error) => {
    throw new Error(`${zip.name} could not be opened: ${error.message}`);
  });
  return files.filter(([path]) => !isHidden(path)).map(([path, contents]) => ({ path, blob: toBlob(contents) }));
}

/** Paths start inside the folder that holds everything. `packed` says that there was a folder or a zip. */
export async function gather(offers: Offer[]): Promise<{ files: Incoming[]; packed: boolean }> {
  const limits = await askLimits();
  const files: Incoming[] = [];
  let total = 0;
  function take(file: Incoming): void {
    const limit = /\.mdl$/i.test(file.path) ? limits.sourceBytes : limits.fileBytes;
    if (file.blob.size > limit) throw new Error(`the file ${file.path} is larger than the limit of ${limit >> 20} MB`);
    total += file.blob.size;
    if (files.push(file) > limits.zipEntries || total > limits.zipBytes)
      throw new Error(
        `at most ${limits.zipEntries} files, of ${limits.zipBytes >> 20} MB in all, can be opened at once`,
      );
  }

  for (const offer of offers) {
    if (!(offer instanceof File)) for await (const file of walk(offer)) take(file);
    else if (isZip(offer) && offer.size <= limits.zipBytes) (await unzip(offer)).forEach(take);
    else if (!isHidden(offer.webkitRelativePath)) take({ path: offer.webkitRelativePath || offer.name, blob: offer });
  }
  if (files.length === 0) throw new Error("there are no files in that");

  const packed = offers.some(isZip) || files.some(({ path }) => path.includes("/"));
  let shared = files[0]?.path.replace(/[^/]*$/, "") ?? "";
  while (!files.every(({ path }) => path.startsWith(shared))) shared = shared.replace(/[^/]*\/$/, "");
  return { files: files.map(({ path, blob }) => ({ path: path.slice(shared.length), blob })), packed };
}
