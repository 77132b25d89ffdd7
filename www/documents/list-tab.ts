import { openFresh, openLatest } from "../page/address.ts";
import { downloadScript, downloadZip, pickFiles } from "../page/files.ts";
import { makeScene } from "../player/state.ts";
import { button, h, prefersStillness } from "../ui/dom.ts";
import { icon, iconButton } from "../ui/icons.ts";
import { DAYS_IN_BIN, type DocumentRecord, emptyBin, listDocuments, readDocument, setDeleted } from "./database.ts";
import type { TabContext } from "./dialog.ts";
import { extent, moment } from "./words.ts";

const DAY_MS = 86_400_000;

export async function listTab(app: TabContext): Promise<HTMLElement[]> {
  const { drafts, close } = app;
  const holder = h("div", { class: "document-lists", tabindex: -1 });
  const closing = (act: () => unknown) => (): void => {
    close();
    act();
  };
  const refreshing = (act: () => Promise<void>) => async (): Promise<void> => {
    await act();
    await refresh(true);
    holder.focus();
  };

  async function duplicate(id: string): Promise<void> {
    const saved = await readDocument(id);
    if (saved) openFresh(app, makeScene({ ...saved, name: `${saved.name} copy` }), true);
  }
  async function discard(id: string): Promise<void> {
    await setDeleted(id, true);
    if (id === drafts.state.id) await openLatest(app);
  }
  async function erase(): Promise<void> {
    if (confirm("Erase the documents in the bin, with their files and history?")) await emptyBin(Infinity);
  }

  function row(record: DocumentRecord): HTMLElement {
    const { id, name, updated } = record;
    const open = closing(() => drafts.openStored(id, !prefersStillness()));
    return h(
      "li",
      { "aria-current": id === drafts.state.id && "true" },
      h(
        "button",
        { type: "button", class: "entry", onclick: open },
        h("span", { class: "name" }, name),
        h("span", { class: "note" }, `${extent(record)} · ${moment(updated)}`),
      ),
      iconButton(
        "copy",
        `Duplicate ${name}`,
        closing(() => duplicate(id)),
      ),
      iconButton(
        "trash",
        `Delete ${name}`,
        refreshing(() => discard(id)),
      ),
    );
  }
  function bin(records: DocumentRecord[], open: boolean): HTMLElement {
    const binRow = ({ id, name }: DocumentRecord): HTMLElement => {
      const onclick = refreshing(() => setDeleted(id, false));
      return h(
        "li",
        {},
        h("span", { class: "entry" }, name),
        button({ "aria-label": `Put back ${name}`, onclick }, "Put back"),
      );
    };
    const note = h("p", { class: "note" }, `These are erased after ${DAYS_IN_BIN} days.`);
    return h(
      "details",
      { open },
      h("summary", {}, `Bin (${records.length})`),
      h("ul", { class: "rows" }, ...records.map(binRow)),
      h("div", { class: "split" }, note, button({ class: "quiet", onclick: refreshing(erase) }, "Empty the bin")),
    );
  }

  async function refresh(showBin: boolean): Promise<void> {
    const records = await listDocuments().catch(() => undefined);
    const [kept = [], deleted = []] = [false, true].map((gone) =>
      records?.filter((record) => Boolean(record.deleted) === gone),
    );
    const note = records
      ? "Whatever you edit is kept in this browser as you type. Save a file of anything that you cannot lose."
      : "This browser’s storage is blocked, so nothing is kept. Save a file instead.";
    holder.replaceChildren(h("ul", { class: "rows documents" }, ...kept.map(row)), h("p", { class: "note" }, note));
    if (deleted.length > 0) holder.append(bin(deleted, showBin));
    const expired = Date.now() - DAYS_IN_BIN * DAY_MS;
    if (deleted.some((record) => Number(record.deleted) < expired))
      await emptyBin(expired).then(() => refresh(showBin));
  }

  await refresh(false);
  const actions = h(
    "div",
    { class: "controls" },
    button({ class: "primary", onclick: closing(() => openFresh(app, makeScene({}))) }, icon("plus"), "New"),
    button({ onclick: closing(() => pickFiles(app, "open")) }, icon("folder"), "Open…"),
    button({ onclick: closing(() => downloadScript(app)) }, icon("download"), "Save .mdl"),
    button({ onclick: closing(() => downloadZip(app)) }, icon("download"), "Save .zip"),
  );
  return [actions, holder];
}
