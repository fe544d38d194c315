/** What `opencode export` prints: one session with its messages, as one JSON document. */
import { type Fields, fieldsOf, isFields, listOf } from "../../base/mod.ts";
import type { TextFormat } from "../reader.ts";
import type { RuntimeContext } from "../runtime.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { type Parser, reportProblem } from "../shared/records/parser.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { documentSource } from "../shared/stream/document-source.ts";
import { readMessage, type SessionScope } from "./message-events.ts";
import { startSession } from "./read-session.ts";

export function createExportFormat(context: RuntimeContext): TextFormat {
  const listRecords = ({ info, messages }: Fields) => (Array.isArray(messages) ? [info, ...messages] : undefined);
  return {
    matchesDocument: isExport,
    matchesRecord: isExport,
    // It may have been edited, or have had its secrets removed, so the stores' copy of a call is the one to keep.
    sortKeys: (paths) => paths.map(() => ({ stage: "copies-of-databases" })),
    createSource: (file) =>
      documentSource(
        { runtime: context.runtime, ...file },
        { listRecords, lists: ["messages"], createParser: () => exportParser(context) },
      ),
  };
}

function isExport({ info }: Fields): boolean {
  return isFields(info) && typeof info.id === "string" && info.id.startsWith("ses_") && "projectID" in info;
}

/** The first record is the session's own. */
function exportParser(context: RuntimeContext): Parser {
  let scope: SessionScope | undefined;
  let time = 0;
  return {
    state: {},
    read(record, locator, batch) {
      if (scope === undefined) {
        const { id, parentID: parent, directory, version } = record;
        const info = { id: parseRecordId(id) ?? "", parent, directory, version };
        scope = startSession(context, info, { folders: {}, details: {} });
        time = parseTimestamp(fieldsOf(record.time).created) ?? 0;
        return undefined;
      }
      const info = { locator, fields: fieldsOf(record.info) };
      const parts = listOf(record.parts).map((part) => ({ locator, fields: fieldsOf(part) }));
      const { events, problems } = readMessage({ info, parts, time, bytes: 0 }, scope);
      for (const event of events) batch.events.push(event);
      for (const { problem } of problems) reportProblem(batch, locator, problem);
      return undefined;
    },
  };
}
