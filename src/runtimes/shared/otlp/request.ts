/** Reads an export request in the shape of OTLP's JSON encoding. Unknown fields are ignored, as OTLP requires. */
import { type Fields, fieldsOf, isFields } from "../../../base/mod.ts";
import { parseRecordId } from "../records/hash.ts";
import { stringOf } from "../records/json.ts";
import { parseTimestamp } from "../records/time.ts";
import { checkCount, numberOf, OTLP_LIMITS, OtlpError, type OtlpRecord } from "./record.ts";

const SIGNALS = [
  { signal: "logs", resources: "resourceLogs", scopes: "scopeLogs", records: "logRecords" },
  { signal: "traces", resources: "resourceSpans", scopes: "scopeSpans", records: "spans" },
] as const;
const HEX_ID = /^[\da-f]{32}$/i;
const VALUES_PER_COLLECTION = 50_000;
const NANOSECONDS_PER_MS = 1e6;
const ERROR_STATUS = new Set<unknown>([2, "2", "STATUS_CODE_ERROR"]);

type Source = Pick<OtlpRecord, "signal" | "resource" | "scope">;

interface ValueCount {
  values: number;
}

/** Metrics count too, although they are not read: some exporters write every signal to one place. */
export function isExportRequest(record: Fields): boolean {
  return [record.resourceLogs, record.resourceSpans, record.resourceMetrics].some(Array.isArray);
}

/** A request that has a stand-in for each record, which `load` decodes. Decoded, a record takes many times its size. */
export interface SplitRequest {
  request: unknown;
  load?(standIn: Fields): unknown;
}

/** The log records and spans of a request, in order of time. Throws an `OtlpError` if it does not have OTLP's shape. */
export function listRecords({ request, load = (record) => record }: SplitRequest): OtlpRecord[] {
  const count: ValueCount = { values: 0 };
  if (!isFields(request)) throw new OtlpError("malformed", "the request is not an object");
  const found: OtlpRecord[] = [];
  for (const { signal, resources, scopes, records } of SIGNALS) {
    for (const group of messagesOf(request, resources)) {
      const resource = readAttributes(fieldsOf(group.resource).attributes, count);
      for (const scoped of messagesOf(group, scopes)) {
        const source = { signal, resource, scope: stringOf(fieldsOf(scoped.scope).name) ?? "" };
        for (const standIn of messagesOf(scoped, records)) {
          const record = load(standIn);
          if (!isFields(record)) throw new OtlpError("malformed", `${records} is not a list of objects`);
          const isCut = record !== standIn && standIn.isCut === true;
          checkCount(
            found.push({ ...readRecord(record, source, count), ...(isCut && { isCut }) }),
            OTLP_LIMITS.records,
            "records",
          );
        }
      }
    }
  }
  linkConversations(found.filter(({ signal, traceId }) => signal === "traces" && traceId !== ""));
  return found.sort((a, b) => a.time - b.time);
}

function linkConversations(spans: OtlpRecord[]): void {
  for (const trace of Map.groupBy(spans, ({ traceId }) => traceId).values()) {
    const named = trace.map(({ attributes }) => parseRecordId(attributes["gen_ai.conversation.id"]));
    const first = named.find((id) => id !== undefined);
    for (const [index, span] of trace.entries()) span.conversation = named[index] ?? first;
  }
}

function messagesOf(message: Fields, name: string): Fields[] {
  const list = message[name] ?? [];
  if (Array.isArray(list) && list.every(isFields)) return list;
  throw new OtlpError("malformed", `${name} is not a list of objects`);
}

function readRecord(record: Fields, source: Source, count: ValueCount): OtlpRecord {
  const attributes = readAttributes(record.attributes, count);
  const body = readValue(record.body, count, 0);
  const common = { ...source, attributes, body, traceId: readId(record.traceId) };
  if (source.signal === "logs") {
    const stated = parseTimestamp(attributes["event.timestamp"]);
    const time = stated ?? readTime(record.timeUnixNano) ?? readTime(record.observedTimeUnixNano) ?? 0;
    const name = stringOf(attributes["event.name"]) ?? stringOf(record.eventName) ?? "";
    return { ...common, name, time, startTime: time };
  }
  const startTime = readTime(record.startTimeUnixNano);
  const time = readTime(record.endTimeUnixNano) ?? startTime ?? 0;
  const status = fieldsOf(record.status);
  const error = ERROR_STATUS.has(status.code) ? (stringOf(status.message) ?? "") : undefined;
  return { ...common, name: stringOf(record.name) ?? "", time, startTime: startTime ?? time, error };
}

function readId(id: unknown): string {
  return typeof id === "string" && HEX_ID.test(id) ? id.toLowerCase() : "";
}

function readTime(nanoseconds: unknown): number | undefined {
  const time = Math.round((numberOf(nanoseconds) ?? 0) / NANOSECONDS_PER_MS);
  return time > 0 ? time : undefined;
}

function readAttributes(list: unknown, count: ValueCount, depth = 0): Fields {
  const pairs = Array.isArray(list) ? list.filter(isFields) : [];
  return Object.fromEntries(pairs.map(({ key, value }) => [stringOf(key) ?? "", readValue(value, count, depth)]));
}

/** An `AnyValue`. Bytes are left out, since no agent puts a call in them. */
function readValue(value: unknown, count: ValueCount, depth: number): unknown {
  checkCount(++count.values, OTLP_LIMITS.values, "attributes and values");
  // The decoded records that have been read so far are garbage, several times the size of what is kept.
  if (count.values % VALUES_PER_COLLECTION === 0) Bun.gc(true);
  if (!isFields(value) || depth >= OTLP_LIMITS.valueDepth) return undefined;
  const { stringValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue } = value;
  if (typeof stringValue === "string") return stringValue;
  if (typeof boolValue === "boolean") return boolValue;
  if (isFields(kvlistValue)) return readAttributes(kvlistValue.values, count, depth + 1);
  if (!isFields(arrayValue)) return numberOf(intValue ?? doubleValue);
  return Array.isArray(arrayValue.values) ? arrayValue.values.map((item) => readValue(item, count, depth + 1)) : [];
}
