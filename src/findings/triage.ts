import { eq } from "drizzle-orm";
import { type Store, tables } from "../../db/mod.ts";
import { SecopsError, UsageError } from "../base/mod.ts";
import { cleanText } from "../base/redact/mod.ts";
import type { Disposition, Status } from "../contracts/mod.ts";
import { resolveFindingId } from "./finding.ts";
import { bumpRevision, recordChange } from "./history.ts";

const { findings, notes } = tables;

const NAME_LENGTH = 100;
const NOTE_LENGTH = 10_000;

type Triage = { actor: string } & ({ field: "status"; to: Status } | { field: "disposition"; to: Disposition });

/** One finding's value before and after. The two are equal when there was nothing to change. */
export interface TriageResult {
  id: string;
  from: string;
  to: string;
}

/** Sets the status of the findings that `typed` names: of all of them, or of none if one is unknown. */
export function setStatus(store: Store, typed: string[], change: { to: Status; actor: string }): TriageResult[] {
  return changeAll(store, typed, { ...change, field: "status" });
}

/** Sets the disposition of all the findings that `typed` names, or of none. Their status stays. */
export function setDisposition(
  store: Store,
  typed: string[],
  change: { to: Disposition; actor: string },
): TriageResult[] {
  return changeAll(store, typed, { ...change, field: "disposition" });
}

/** Appends a note, redacted, to all the findings that `typed` names, or to none. Returns their IDs. */
export function addNote(store: Store, typed: string[], note: { author: string; text: string }): string[] {
  const [author, text] = [note.author.trim(), note.text.trim()];
  if (author === "" || text === "") throw new UsageError("Cannot add the note: it needs an author and some text");
  if (text.length > NOTE_LENGTH) {
    throw new UsageError(`Cannot add the note: it has ${text.length} characters, and the maximum is ${NOTE_LENGTH}`);
  }
  const clean = { author: cleanText(author, NAME_LENGTH), text: cleanText(text, NOTE_LENGTH) };
  return store.write(() => {
    const ids = resolveAll(store, typed);
    for (const findingId of ids) appendNote(store, findingId, clean);
    return ids;
  });
}

/** Adds a note that is already redacted, in the caller's transaction. */
export function appendNote(store: Store, findingId: string, { author, text }: { author: string; text: string }): void {
  store.db.insert(notes).values({ author, text, findingId, time: Date.now() }).run();
  recordChange(store, findingId, { actor: author, action: "note", from: null, to: null, detail: { text } });
  bumpRevision(store, findingId);
}

/** Changes one finding, in the caller's transaction. */
export function changeTriage(store: Store, id: string, { field, to, actor }: Triage): TriageResult {
  const from = store.db.select({ value: findings[field] }).from(findings).where(eq(findings.id, id)).get()?.value;
  if (from === undefined) throw new SecopsError(`Cannot find finding ${id}`);
  if (from !== to) {
    store.db
      .update(findings)
      .set({ [field]: to })
      .where(eq(findings.id, id))
      .run();
    recordChange(store, id, { actor: cleanText(actor, NAME_LENGTH), action: field, from, to });
    bumpRevision(store, id);
  }
  return { id, from, to };
}

function changeAll(store: Store, typed: string[], triage: Triage): TriageResult[] {
  return store.write(() => resolveAll(store, typed).map((id) => changeTriage(store, id, triage)));
}

function resolveAll(store: Store, typed: string[]): string[] {
  return [...new Set(typed.map((text) => resolveFindingId(store, text)))];
}
