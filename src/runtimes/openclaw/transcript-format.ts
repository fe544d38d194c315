/** Transcripts that are kept as JSONL files, and the order in which the copies of one session are read. */
import { dirname } from "node:path";
import type { SortKey, TextFormat } from "../reader.ts";
import type { RuntimeContext } from "../runtime.ts";
import { isLogHeader, isLogRecord } from "../shared/entries/parser.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { transcriptSource } from "../shared/stream/file-source.ts";
import { readFirstRecords } from "../shared/stream/first-records.ts";
import { openFile } from "../shared/stream/input.ts";
import { isCheckpoint, isCopyOfDatabase, isEarlierCopy, sessionIdFromFileName } from "./file-names.ts";
import { createSessionIndex } from "./session-index.ts";
import { createSpawnerIndex } from "./spawner-index.ts";
import { openClawParser, type TranscriptOrigin } from "./transcript.ts";

export function createTranscriptFormat(context: RuntimeContext): TextFormat {
  const index = createSessionIndex();
  const spawners = createSpawnerIndex();
  const fileOrigin = (path: string): TranscriptOrigin => ({
    id: sessionIdFromFileName(path),
    overridesHeader: isCheckpoint(path),
    findNames: (id) => index(dirname(path), id),
    findSpawner: (id) => spawners(dirname(path), id),
  });
  return {
    matchesRecord: isLogRecord,
    matchesDamagedHeader: isLogHeader,
    expectedAt: /\/agents\/[^/]+\/sessions\/(?:cold\/)?[^/]+\.jsonl[^/]*$/,
    createSource: (file) =>
      transcriptSource({ runtime: context.runtime, ...file }, (saved) =>
        openClawParser(context, fileOrigin(file.path), saved),
      ),
    sortKeys,
  };
}

/** Of the copies of a session, the one whose first message is oldest is read first. */
async function sortKeys(paths: string[]): Promise<SortKey[]> {
  const sessionKey = (path: string): string => `${dirname(path)}/${sessionIdFromFileName(path)}`;
  const copied = new Set(paths.filter(isEarlierCopy).map(sessionKey));
  const keys: SortKey[] = [];
  for (const path of paths) {
    const group = sessionKey(path);
    keys.push({
      stage: isCopyOfDatabase(path) ? "copies-of-databases" : "files",
      group,
      time: copied.has(group) ? await firstMessageTime(path) : 0,
      isEarlierCopy: isEarlierCopy(path),
    });
  }
  return keys;
}

async function firstMessageTime(path: string): Promise<number> {
  try {
    using input = openFile(path);
    for await (const { record, followsGarbage } of readFirstRecords(input)) {
      if (record.type === "message" && !followsGarbage) return parseTimestamp(record.timestamp) ?? 0;
    }
  } catch {
    // The error is reported when the source itself is read.
  }
  return 0;
}
