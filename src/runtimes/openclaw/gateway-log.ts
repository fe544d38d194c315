/** Refused logins in the gateway's log. Whoever connects writes part of each line, so none of its text is kept. */
import { isIP } from "node:net";
import { basename, dirname } from "node:path";
import { shortHash } from "../shared/records/hash.ts";
import { type Fields, fieldsOf, stringsOf } from "../shared/records/json.ts";
import type { Parser } from "../shared/records/parser.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { failedBatch } from "../shared/stream/batch.ts";
import { fileSource } from "../shared/stream/file-source.ts";
import type { Batch, CursorLookup, Source } from "../source.ts";
import { recordThread } from "./state/snapshot.ts";
import { OPENCLAW } from "./transcript.ts";

const GATEWAY_LOG = "gateway-log";
const LOG_NAME = /^(?:openclaw|clawdbot|moltbot)(?:-.+)?-\d{4}-\d\d-\d\d(?:\.\d+)?\.log$/;
/** A refusal leaves several lines, from the gateway and from its client. This one is written once for each. */
const REFUSED_LOGIN_TEXT = "unauthorized conn=";
const REFUSED_LOGIN = /^unauthorized conn=(\S+)(?: peer=\S+)?(?: remote=(\S+))?/;
/** The last one: the client's name comes before it, and may say anything. */
const REASON = /^.* reason=([a-z]+(?:_[a-z]+){0,5})(?: |$)/s;
const MAX_REASON_LENGTH = 40;
/** A log can grow by gigabytes in a day, and must not hold up the transcripts. */
const MAX_PER_RUN = { bytes: 256 * 2 ** 20, events: 10_000 };
/** Older releases write no line that would take the file past this size. */
const FULL_LOG_BYTES = 500 * 2 ** 20;
const LONG_LINE_BYTES = 64 * 1024;

/** By its name, a log is known even when it has just been emptied. */
export function isGatewayLogName(path: string): boolean {
  return LOG_NAME.test(basename(path));
}

export function isGatewayLogRecord(record: Fields): boolean {
  return "0" in record && typeof fieldsOf(record._meta).logLevelName === "string";
}

export function gatewayLogSource(path: string, bytes: number): Source {
  const source = fileSource({ runtime: OPENCLAW, path, bytes }, (saved) => logParser(dirname(path), saved), {
    requiredText: REFUSED_LOGIN_TEXT,
    maxPerRun: MAX_PER_RUN,
  });

  async function* read(cursors: CursorLookup): AsyncIterable<Batch> {
    yield* source.read(cursors);
    if (bytes > FULL_LOG_BYTES - LONG_LINE_BYTES && bytes <= FULL_LOG_BYTES) {
      yield failedBatch(path, "the log is full, and older OpenClaw then stops writing it: refused logins go unseen");
    }
  }

  return { ...source, read };
}

/** The logs of a folder share a thread, so a burst is seen across midnight and rotation. */
function logParser(folder: string, saved: object | undefined): Parser {
  const state = (saved as { time: number } | undefined) ?? { time: 0 };
  const session = recordThread(GATEWAY_LOG, folder);

  function read(record: Fields, locator: string, { events }: Batch): undefined {
    // Other loggers repeat what an agent or a sender wrote.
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
