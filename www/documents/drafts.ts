// Ties the player to a stored document. Whatever is opened becomes a document of its own at its first edit, and
// nothing is ever overwritten: a tab that finds another's revision in its place carries on in a copy.
import { pictureFirst } from "../player/picture-first.ts";
import { makeScene, openScene, type Player, type Scene } from "../player/state.ts";
import { Store } from "../ui/store.ts";
import { type Contents, listDocuments, newId, readDocument, type Saved, writeDocument } from "./database.ts";

export interface DraftState {
  /** The open document, once it has one. */
  id?: string;
  /** Only a change of files is ever `saving`. Text is written too quickly to tell, and is rescued if it is not. */
  status: "unchanged" | "saving" | "saved" | "failed";
  /** It failed because a later release has changed the stored format. */
  outdated?: boolean;
  /** Counts the times that a conflict made a copy. */
  forks: number;
}

/** One opened scene on its way to the database. */
interface Draft {
  id: string;
  latest: Contents;
  /** What was last written, or opened without a need to write it. */
  settled: Contents;
  base?: Saved;
  writing: boolean;
  /** The text of the latest write to have begun. */
  sent?: string;
}

/** The text of a write that a reload cut short. Session storage is written at once, and belongs to one tab. */
const RESCUE_KEY = "mdl-playground unsaved";
type Rescue = Pick<Saved, "id" | "name" | "source"> & { revision?: number; sent?: string };

/** Firefox puts the question to the visitor, so it waits until they have done more than try a key or two. */
const WRITES_WORTH_KEEPING = 100;

function same(a: Contents, b: Contents): boolean {
  return a.source === b.source && a.name === b.name && a.files === b.files;
}

export class Drafts extends Store<DraftState> {
  private draft: Draft;
  private hasAsked = false;

  constructor(private readonly player: Player) {
    super({ status: "unchanged", forks: 0 });
    this.draft = { id: newId(), latest: player.state, settled: player.state, writing: false };
    player.watch(
      ({ name, source, files }) => [name, source, files],
      (name, source, files) => {
        this.draft.latest = { name, source, files };
        void this.save(this.draft);
      },
    );
    addEventListener("pagehide", () => this.leaveRescue());
    addEventListener(
      "beforeunload",
      (event) => ["saving", "failed"].includes(this.state.status) && event.preventDefault(),
    );
  }

  /** Shows a scene that has no document yet. With `keep` it gets one now, and otherwise at its first edit. */
  open(scene: Scene, playing: boolean, keep = false): void {
    this.show({ id: newId(), latest: scene, settled: keep ? makeScene({}) : scene, writing: false }, scene, playing);
    void this.save(this.draft);
  }

  /** Shows a stored document, or with none named this tab's unsaved work or the newest. Says whether there was one. */
  async openStored(named: string | undefined, playing: boolean): Promise<boolean> {
    const rescue: Rescue | null = JSON.parse(sessionStorage.getItem(RESCUE_KEY) ?? "null");
    const id = named ?? rescue?.id;
    const read = async (): Promise<Saved | undefined> =>
      readDocument(id ?? (await listDocuments()).find(({ deleted }) => !deleted)?.id ?? "");
    // Where the database is blocked, the rescue is all that there is.
    const base = await read().catch(() => undefined);
    sessionStorage.removeItem(RESCUE_KEY);
    if (rescue && rescue.id === id && (rescue.source !== base?.source || rescue.name !== base.name)) {
      // The write in flight may have landed or not. Any other revision is another tab's.
      const landed = base?.revision === (rescue.revision ?? 0) + 1 && base.source === rescue.sent;
      const safe = landed || base?.revision === rescue.revision;
      const scene = makeScene({ ...base, ...rescue });
      const draft = { id: safe ? id : newId(), base: safe ? base : undefined, settled: makeScene({}) };
      this.show({ ...draft, latest: scene, writing: false }, scene, playing);
      void this.save(this.draft);
      return true;
    }
    if (base) this.show({ id: base.id, latest: base, settled: base, base, writing: false }, makeScene(base), playing);
    return base !== undefined;
  }

  private show(draft: Draft, scene: Scene, playing: boolean): void {
    const unsaved = this.state.status === "failed";
    if (unsaved && !confirm("This browser could not save the open script. Leave it, and lose the changes?")) return;
    this.draft = draft;
    this.update({ id: draft.base?.id, status: draft.base ? "saved" : "unchanged" });
    openScene(this.player, scene, playing);
  }

  private async save(draft: Draft): Promise<void> {
    if (draft.writing) return;
    draft.writing = true;
    const report = (change: Partial<DraftState>): void => {
      if (draft === this.draft) this.update(change);
    };
    try {
      while (!same(draft.latest, draft.settled)) {
        report({ id: draft.id });
        const hasNewFiles = draft.base ? draft.latest.files !== draft.base.files : draft.latest.files.size > 0;
        if (hasNewFiles && this.state.status !== "failed") report({ status: "saving" });
        // Storage and the picture would share the processor, and only the picture is watched.
        if (!hasNewFiles) await pictureFirst(this.player);
        draft.sent = draft.latest.source;
        const saved = await writeDocument(draft.id, draft.latest, draft.base);
        draft.base = saved;
        if (saved) {
          draft.settled = saved;
          report({ status: "saved" });
          if (saved.revision >= WRITES_WORTH_KEEPING) this.askToKeep();
        } else {
          draft.id = newId();
          draft.latest = { ...draft.latest, name: `${draft.latest.name} copy` };
          if (draft === this.draft) this.player.update({ name: draft.latest.name });
          report({ forks: this.state.forks + 1 });
        }
      }
    } catch (error) {
      report({ status: "failed", outdated: error instanceof DOMException && error.name === "VersionError" });
    }
    draft.writing = false;
  }

  /** A browser that is short of room may clear a site's storage, unless it has agreed not to. */
  private askToKeep(): void {
    if (!this.hasAsked) navigator.storage?.persist?.().catch(() => {});
    this.hasAsked = true;
  }

  private leaveRescue(): void {
    const { id, latest, settled, base, sent } = this.draft;
    if (same(latest, settled)) return;
    const rescue: Rescue = { id, name: latest.name, source: latest.source, revision: base?.revision, sent };
    sessionStorage.setItem(RESCUE_KEY, JSON.stringify(rescue));
  }
}
