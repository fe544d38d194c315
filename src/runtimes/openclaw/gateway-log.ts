/** Reads refused logins from the gateway's log. Whoever connects controls part of each line, so no line is stored. */
import { statSync } from "node:fs";
import { isIP } from "node:net";
import { basename, dirname } from "node:path";
import { type Fields, fieldsOf, MIB } from "../../base/mod.ts";
import type { FoundFile, TextFormat } from "../reader.ts";
import { shortHash } from "../shared/records/hash.ts";
import { stringsOf } from "../shared/records/json.ts";
import type { Parser } from "../shared/records/parser.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { failedBatch } from "../shared/stream/batch.ts";
import { fileSource } from "../shared/stream/file-source.ts";
import type { Batch, CursorLookup, Source } from "../source.ts";
import { OPENCLAW } from "./runtime-name.ts";
import { recordThread } from "./state/snapshot.ts";

const GATEWAY_LOG = "gateway-log";
const LOG_NAME = /^(?:openclaw|clawdbot|moltbot)(?:-.+)?-\d{4}-\d\d-\d\d(?:\.\d+)?\.log$/;
/** A refused login writes several lines, from the gateway and from its client. This text appears exactly once. */
const REFUSED_LOGIN_TEXT = "unauthorized conn=";
const REFUSED_LOGIN = /^unauthorized conn=(\S+)(?: peer=\S+)?(?: remote=(\S+))?/;
/** Matches the last `reason=`, because the client's name comes earlier in the line and may contain anything. */
const REASON = /^.* reason=([a-z]+(?:_[a-z]+){0,5})(?: |$)/s;
const MAX_REASON_LENGTH = 40;
/** A log can grow by gigabytes in a day, and must not hold up the transcripts. */
const MAX_PER_RUN = { bytes: 256 * MIB, events: 10_000 };
/** Older releases write no line that would take the file past this size. */
const FULL_LOG_BYTES = 500 * MIB;
const LONG_LINE_BYTES = 64 * 1024;

export const GATEWAY_LOGS: TextFormat = {
  matchesPath: isGatewayLogName,
  matchesRecord: isGatewayLogRecord,
  createSource: gatewayLogSource,
  // By modification time, because rotated copies are numbered backwards and so their names do not sort by age.
  sortKeys: (paths) =>
    paths.map((path) => ({ group: dirname(path), time: statSync(path, { throwIfNoEntry: false })?.mtimeMs })),
};

/** Going by the name recognises a log even when it has just been emptied. */
export function isGatewayLogName(path: string): boolean {
  return LOG_NAME.test(basename(path));
}

function isGatewayLogRecord(record: Fields): boolean {
  return "0" in record && typeof fieldsOf(record._meta).logLevelName === "string";
}

function gatewayLogSource({ path, bytes }: FoundFile): Source {
  const source = fileSource({ runtime: OPENCLAW, path, bytes }, (saved) => logParser(dirname(path), saved), {
    requiredText: REFUSED_LOGIN_TEXT,
    maxPerRun: MAX_PER_RUN,
  });

  async function* read(cursors: CursorLookup): AsyncIterable<Batch> {
    yield* source.read(cursors);
    if (bytes > FULL_LOG_BYTES - LONG_LINE_BYTES && bytes <= FULL_LOG_BYTES) {
      yield failedBatch(
        path,
        "the log is full: older OpenClaw releases stop writing to it, so refused logins are missed",
      );
    }
  }

  return { ...source, read };
}

/** All the logs in a folder share a thread, so that a burst of refusals is noticed across midnight and rotation. */
function logParser(folder: string, saved: object | undefined): Parser {
  const state = (saved as { time: number } | undefined) ?? { time: 0 };
  const session = recordThread(GATEWAY_LOG, folder);

  function read(record: Fields, locator: string, { events }: Batch): undefined {
    // Trust only the gateway's own logger. Others repeat text that an agent or a sender wrote.
    if (!/^\{"subsystem": ?"gateway(?:\/ws)?"\}$/.test(String(stringsOf(record[0])[0]))) return;
    const [message = ""] = stringsOf([record[1], record[2]]);
    const [, connection, remote = ""] = REFUSED_LOGIN.exec(message) ?? [];
    if (connection === undefined) return;
    state.time = parseTimestamp(record.time) ?? parseTimestamp(fieldsOf(record._meta).date) ?? state.time;
    const target = isIP(remote) === 0 ? "an unknown address" : remote.replace(/%.*/, "");
    const value = REASON.exec(message)?.[1]?.slice(0, MAX_REASON_LENGTH);
    events.push({
      kind: "record",
      session,
      key: shortHash(`${GATEWAY_LOG} ${connection} ${state.time}`),
      shared: true,
      time: state.time,
      locator,
      tool: GATEWAY_LOG,
      text: `Login from ${target} refused${value ? ` (${value})` : ""}`,
      actions: [{ type: "notice", notice: "login-refused", target, value }],
    });
  }

  return { state, read };
}
