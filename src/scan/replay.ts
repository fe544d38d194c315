import { join } from "node:path";
import { perStore, readNumber, type Store, writeMeta } from "../../db/mod.ts";
import { fileStamp, pruneFolder, type Retention, replaceFile } from "../base/files/mod.ts";
import { collectGarbageIfLarge } from "../base/memory/mod.ts";
import { formatTime, MIB } from "../base/mod.ts";
import { REPLAY_FORMAT } from "../contracts/mod.ts";
import type { ScanObserver } from "./context.ts";

export const REPLAY_RETENTION: Retention = { names: /^\d{8}T\d{9}Z-\d+\.jsonl$/, files: 50, bytes: 256 * MIB };
/** A long scan is split into files of about this size, so that retention can delete it piece by piece. */
const FILE_BYTES = 64 * MIB;
const PAGE = 250;

const statements = perStore(({ sqlite }) => ({
  next: sqlite.prepare<{ seq: number; read_at: number }, [number]>(
    "SELECT seq, read_at FROM events WHERE seq > ? ORDER BY seq LIMIT 1",
  ),
  // SQLite writes the lines of `StoredEvent` itself, so no event is ever built as an object or decoded as text.
  // The effects are JSON already, and are spliced in unparsed.
  page: sqlite.prepare<{ last: number | null; lines: Uint8Array }, [number, number]>(
    `SELECT max(seq) AS last, CAST(group_concat(line, char(10)) || char(10) AS BLOB) AS lines FROM (
       SELECT seq, rtrim(json_object(
         'id', events.id, 'runtime', threads.runtime, 'session', session, 'session_key', key, 'thread', name,
         'kind', kind, 'time', strftime('%Y-%m-%dT%H:%M:%fZ', time / 1000.0, 'unixepoch'), 'tool', tool,
         'summary', summary, 'outcome', outcome, 'reason', reason,
         'counted', json(CASE WHEN counted THEN 'true' ELSE 'false' END), 'refers_to', refers_to, 'locator', locator,
         'analyser', analyser), '}')
         || iif(root_id IS NULL OR name <> '' OR parent IS NULL, '', ',"spawned_by":' || json_quote(parent))
         || ',"effects":' || coalesce(effects, '[]') || '}' AS line
       FROM events CROSS JOIN threads ON threads.id = thread_id LEFT JOIN sessions ON sessions.id = session_id
       WHERE seq > ? ORDER BY seq LIMIT ?)`,
  ),
}));

/** Writes the events that no replay file holds yet, and returns the paths of the new files. */
export function writeReplayFiles(store: Store, dataDir: string, observer: ScanObserver = {}): string[] {
  const { next, page } = statements(store);
  const folder = join(dataDir, "openclaw", "replay");
  const start = readNumber(store, "replayed_seq");
  const end = readNumber(store, "event_seq");
  const paths: string[] = [];
  let seq = start;

  function* text(readAt: number): Generator<string | Uint8Array> {
    yield `${JSON.stringify({ format: REPLAY_FORMAT, read_at: formatTime(readAt) })}\n`;
    for (let size = 0; size < FILE_BYTES; ) {
      collectGarbageIfLarge();
      const rows = page.get(seq, PAGE);
      if (!rows?.last) return;
      yield rows.lines;
      size += rows.lines.length;
      seq = rows.last;
      observer.progress?.("replay", (seq - start) / (end - start));
    }
  }

  for (let first = next.get(seq); first; first = next.get(seq)) {
    // The file is named after its first event, so if a scan is killed before the checkpoint, the next one rewrites the
    // same file.
    const path = join(folder, `${fileStamp(first.read_at)}-${String(first.seq).padStart(12, "0")}.jsonl`);
    replaceFile(path, text(first.read_at));
    store.write(() => writeMeta(store, "replayed_seq", seq));
    pruneFolder(folder, REPLAY_RETENTION);
    paths.push(path);
    observer.detail?.(`Wrote ${path}`);
  }
  return paths;
}
