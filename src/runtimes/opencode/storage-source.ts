/** A session in the storage folder. Its own file is the source, and its messages and parts are found from there. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../base/mod.ts";
import type { FoundFile } from "../reader.ts";
import type { RuntimeContext } from "../runtime.ts";
import { SKIP_REASONS } from "../shared/records/parser.ts";
import { failedBatch } from "../shared/stream/batch.ts";
import { isFinished } from "../shared/stream/cursor-encoding.ts";
import { changedSince, changeStamp, openFile } from "../shared/stream/input.ts";
import { describeReadError, isNotFound } from "../shared/stream/read-errors.ts";
import type { Batch, Source, Transcript } from "../source.ts";
import { createRecordParser, type StoredMessage, type StoredRecord, withEmbeddedParts } from "./message.ts";
import { readSession, type SessionInfo, sessionRef } from "./read-session.ts";
import { layoutOf, listObjects, type SessionLayout } from "./storage-layout.ts";

/** A file is rewritten in place. One that is not valid JSON, and is younger than this, is taken to be half written. */
const WRITE_MS = 60_000;
/** A folder's time is coarse, so it shows that nothing was added only once it is this old. */
const SETTLE_MS = 2000;

interface StoredFile extends StoredRecord {
  bytes: number;
  modified: number;
  isTorn?: boolean;
}

export function storageSource({ path, bytes }: FoundFile, context: RuntimeContext): Source {
  const layout = layoutOf(path);

  /** Undefined if nothing is new, or if that cannot be told until the session's own file is whole. */
  async function findTranscript(cursor: string | undefined): Promise<Transcript | undefined> {
    const folder = statSync(layout.messages, { throwIfNoEntry: false });
    const stamp = folder && Math.abs(Date.now() - folder.mtimeMs) > SETTLE_MS ? changeStamp(folder) : undefined;
    if (folder === undefined || (stamp !== undefined && isFinished(cursor, stamp))) return undefined;
    const file = await readObject(path);
    if (file?.isTorn) return undefined;
    const { parentID: parent, directory, version } = file?.fields ?? {};
    const info: SessionInfo = { id: layout.id, parent, directory, version };
    const stored = {
      ...{ name: path, info, stamp },
      listMessages: async () => listObjects(layout.messages),
      loadMessage: (id: string) => loadMessage(layout, id),
    };
    return {
      name: path,
      session: sessionRef(context.runtime, info),
      changedSince: (time) => listActiveFolders(layout).some((active) => changedSince(active, time)),
      read: (from, batchBytes) => readSession(stored, { context, cursor: from, batchBytes }),
    };
  }

  async function* read(cursor: string | undefined): AsyncIterable<Batch> {
    try {
      yield* (await findTranscript(cursor))?.read(cursor) ?? [];
    } catch (error) {
      yield failedBatch(path, describeReadError(error));
    }
  }

  return {
    ...{ runtime: context.runtime, path, bytes, readsOtherFiles: true },
    async *read(cursors, except) {
      if (!except?.has(path)) yield* read(cursors(path));
    },
    listTranscripts: async (cursors) => [(await findTranscript(cursors(path))) ?? []].flat(),
  };
}

/** The folders that a running session writes to: that of its messages, and those of the last ones' parts. */
export function listActiveFolders(layout: SessionLayout): string[] {
  return [layout.messages, ...listObjects(layout.messages).slice(-4).map(layout.partsOf)];
}

async function loadMessage(layout: SessionLayout, id: string): Promise<StoredMessage | undefined> {
  const parse = createRecordParser();
  const info = await readObject(join(layout.messages, `${id}.json`), parse);
  if (info === undefined) return undefined;
  const message: StoredMessage = { info, parts: [], time: info.modified, bytes: info.bytes, isTorn: info.isTorn };
  if (info.isTorn) return message;
  const folder = layout.partsOf(id);
  for (const name of listObjects(folder)) {
    const part = await readObject(join(folder, `${name}.json`), parse);
    if (part === undefined) continue;
    // The parts after it wait too, so that they keep their order.
    if (part.isTorn) return { ...message, isTorn: true };
    message.parts.push(part);
    message.bytes += part.bytes;
  }
  return withEmbeddedParts(message);
}

/** Undefined if the file has been removed. It throws if the file cannot be opened, so that the next run tries again. */
async function readObject(locator: string, parse = createRecordParser()): Promise<StoredFile | undefined> {
  try {
    const stats = statSync(locator);
    const unread = { locator, bytes: 0, modified: Math.floor(stats.mtimeMs) };
    if (!stats.isFile()) return { ...unread, problem: "not a regular file" };
    if (stats.size > LIMITS.recordBytes) return { ...unread, problem: SKIP_REASONS.oversize };
    using input = openFile(locator);
    const record = await parse(locator, input.chunks(0));
    const isTorn =
      record.fields === undefined &&
      changedSince(locator, Date.now() - WRITE_MS) &&
      stats.mtimeMs < Date.now() + WRITE_MS;
    return isTorn ? { ...unread, isTorn } : { ...unread, ...record, bytes: stats.size };
  } catch (error) {
    if (isNotFound(error)) return undefined;
    throw error;
  }
}
