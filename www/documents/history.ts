// Which states of a document are worth keeping. A change to its files always is.

interface Version {
  source: string;
  updated: number;
  versioned: number;
}

const PAUSE_MS = 30_000;
const STEADY_TYPING_MS = 120_000;
/** An edit that takes away this many characters at once, or the whole script, is not mere typing. */
const LARGE_CUT = 40;
const MOST_VERSIONS = 100;
const NEWEST_SPARED = 30;

/** The length of what an edit removed, between the start and the end that both texts share. */
function lengthCut(before: string, after: string): number {
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && before[start] === after[start]) start++;
  while (start + end < most && before.at(-1 - end) === after.at(-1 - end)) end++;
  return before.length - start - end;
}

/** Whether `old` should stay in the history when `next` replaces it. */
export function isMilestone(old: Version, next: Version): boolean {
  if (old.source.trim() === "" || old.source === next.source) return false;
  if (next.updated - old.updated > PAUSE_MS || next.updated - old.versioned > STEADY_TYPING_MS) return true;
  return lengthCut(old.source, next.source) >= Math.min(LARGE_CUT, Math.max(8, old.source.length / 2));
}

/** Of too many versions, oldest first, the one whose loss leaves the shortest gap. The first and the newest stay. */
export function leastMissed<Kept extends Version>(versions: Kept[]): Kept | undefined {
  if (versions.length <= MOST_VERSIONS) return undefined;
  const older = versions.slice(1, -NEWEST_SPARED);
  const gaps = older.map((_, i) => (versions[i + 2]?.updated ?? 0) - (versions[i]?.updated ?? 0));
  return older[gaps.indexOf(Math.min(...gaps))];
}
