/** Decodes an export request from JSON. A large one is split into its records, which are parsed one at a time. */

import type { Shortened } from "../../../base/large-json/mod.ts";
import { type Fields, LIMITS, parseJson } from "../../../base/mod.ts";
import { createShortener } from "../records/shorten.ts";
import { checkCount, OTLP_LIMITS, OtlpError } from "./record.ts";
import type { SplitRequest } from "./request.ts";

const TEXT = new TextDecoder();
const RECORD_LISTS = { names: ["logRecords", "spans"], depth: 5 };

/** Throws an `OtlpError` if the bytes are not JSON, or exceed a limit. */
export function decodeJson(bytes: Uint8Array): SplitRequest {
  if (bytes.length <= LIMITS.wholeRecordBytes) return { request: parse(TEXT.decode(bytes)) };
  const records = new Map<unknown, string>();

  function onItem({ bytes: record, isCut }: Shortened): string {
    checkCount(records.set(records.size, TEXT.decode(record)).size, OTLP_LIMITS.records, "records");
    return JSON.stringify({ index: records.size - 1, isCut });
  }

  function load({ index }: Fields): unknown {
    const record = records.get(index);
    records.delete(index);
    return parse(record);
  }

  const shortener = createShortener({ budget: 2 * LIMITS.recordBudget, split: { ...RECORD_LISTS, onItem } });
  for (let at = 0; at < bytes.length; at += LIMITS.wholeRecordBytes) {
    // Splitting leaves an object behind for each one in the text.
    Bun.gc(true);
    shortener.push(bytes.subarray(at, at + LIMITS.wholeRecordBytes));
  }
  if (shortener.isCut)
    throw new OtlpError("too-large", "the request has too much text, objects and lists around its records");
  return { request: parse(TEXT.decode(shortener.bytes)), load };
}

function parse(text = ""): unknown {
  const value = parseJson(text);
  if (value === undefined) throw new OtlpError("malformed", "not valid JSON");
  return value;
}
