/** Decodes an export request from protobuf into the shape of OTLP's JSON encoding, with only the fields that we read. */
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import type { Fields } from "../../../base/mod.ts";
import { checkCount, OTLP_LIMITS, OtlpError, type OtlpSignal } from "./record.ts";
import type { SplitRequest } from "./request.ts";

const TEXT = new TextDecoder("utf-8", { ignoreBOM: true });

const SCALARS = {
  // One bad byte in a command must not lose the whole request, so invalid UTF-8 is replaced.
  string: [WireType.LengthDelimited, (reader) => TEXT.decode(reader.bytes())],
  id: [WireType.LengthDelimited, (reader) => reader.bytes().toHex()],
  bool: [WireType.Varint, (reader) => reader.bool()],
  int64: [WireType.Varint, (reader) => String(reader.int64())],
  fixed64: [WireType.Bit64, (reader) => String(reader.fixed64())],
  double: [WireType.Bit64, (reader) => reader.double()],
} satisfies Record<string, [WireType, (reader: BinaryReader) => unknown]>;

type MessageName =
  | OtlpSignal
  | `${"Resource" | "Scope"}${"Logs" | "Spans" | ""}`
  | "LogRecord"
  | "Span"
  | "Status"
  | "KeyValue"
  | "AnyValue"
  | "ArrayValue"
  | "KeyValueList";
type Field = [name: string, type: keyof typeof SCALARS | MessageName, repeated?: "repeated"];

const ATTRIBUTES: Field = ["attributes", "KeyValue", "repeated"];

/** By field number, as in opentelemetry-proto. */
const MESSAGES: Record<MessageName, Record<number, Field>> = {
  logs: { 1: ["resourceLogs", "ResourceLogs", "repeated"] },
  traces: { 1: ["resourceSpans", "ResourceSpans", "repeated"] },
  ResourceLogs: { 1: ["resource", "Resource"], 2: ["scopeLogs", "ScopeLogs", "repeated"] },
  ResourceSpans: { 1: ["resource", "Resource"], 2: ["scopeSpans", "ScopeSpans", "repeated"] },
  ScopeLogs: { 1: ["scope", "Scope"], 2: ["logRecords", "LogRecord", "repeated"] },
  ScopeSpans: { 1: ["scope", "Scope"], 2: ["spans", "Span", "repeated"] },
  Resource: { 1: ATTRIBUTES },
  Scope: { 1: ["name", "string"] },
  LogRecord: {
    1: ["timeUnixNano", "fixed64"],
    5: ["body", "AnyValue"],
    6: ATTRIBUTES,
    9: ["traceId", "id"],
    11: ["observedTimeUnixNano", "fixed64"],
    12: ["eventName", "string"],
  },
  Span: {
    1: ["traceId", "id"],
    5: ["name", "string"],
    7: ["startTimeUnixNano", "fixed64"],
    8: ["endTimeUnixNano", "fixed64"],
    9: ATTRIBUTES,
    15: ["status", "Status"],
  },
  Status: { 2: ["message", "string"], 3: ["code", "int64"] },
  KeyValue: { 1: ["key", "string"], 2: ["value", "AnyValue"] },
  AnyValue: {
    1: ["stringValue", "string"],
    2: ["boolValue", "bool"],
    3: ["intValue", "int64"],
    4: ["doubleValue", "double"],
    5: ["arrayValue", "ArrayValue"],
    6: ["kvlistValue", "KeyValueList"],
  },
  ArrayValue: { 1: ["values", "AnyValue", "repeated"] },
  KeyValueList: { 1: ["values", "KeyValue", "repeated"] },
};

const RECORD_DEPTH = 3;
/** A map in an attribute is three messages deep for each level, below the six that lead to the attribute. */
const MAX_DEPTH = 6 + 3 * OTLP_LIMITS.valueDepth;

/** Throws an `OtlpError` if the bytes are not such a request. */
export function decodeProtobuf(bytes: Uint8Array, signal: OtlpSignal): SplitRequest {
  const reader = new BinaryReader(bytes);
  let fields = 0;
  let heldFields = 0;

  function readMessage(name: MessageName, end: number, depth: number): Fields {
    const message: Fields = {};
    while (reader.pos < end) {
      checkCount(++fields, OTLP_LIMITS.fields, "fields");
      checkCount(++heldFields, OTLP_LIMITS.recordFields, "fields in one record, or around its records");
      const [number, wireType] = reader.tag();
      const field = depth < MAX_DEPTH ? MESSAGES[name][number] : undefined;
      if (field) setField(message, field, readField(field, wireType, { end, depth }));
      else reader.skip(wireType, number);
    }
    if (reader.pos !== end) throw new RangeError("A field runs past the end of its message");
    return message;
  }

  function readField([, type]: Field, wireType: WireType, { end, depth }: { end: number; depth: number }): unknown {
    if (wireType !== (isScalar(type) ? SCALARS[type][0] : WireType.LengthDelimited)) {
      throw new RangeError("A field has the wrong wire type");
    }
    if (isScalar(type)) return SCALARS[type][1](reader);
    const length = reader.uint32();
    if (length > end - reader.pos) throw new RangeError("A message runs past the end of its parent");
    if (type !== "LogRecord" && type !== "Span") return readMessage(type, reader.pos + length, depth + 1);
    reader.pos += length;
    return { start: reader.pos - length, end: reader.pos };
  }

  function decode(name: MessageName, { start, end }: Fields, depth: number): Fields {
    reader.pos = Number(start);
    heldFields = 0;
    try {
      return readMessage(name, Number(end), depth);
    } catch (error) {
      throw error instanceof OtlpError ? error : new OtlpError("malformed", `not a valid protobuf export of ${signal}`);
    }
  }

  return {
    request: decode(signal, { start: 0, end: bytes.length }, 0),
    load: (range) => decode(signal === "logs" ? "LogRecord" : "Span", range, RECORD_DEPTH),
  };
}

function isScalar(type: Field[1]): type is keyof typeof SCALARS {
  return type in SCALARS;
}

function setField(message: Fields, [name, , repeated]: Field, value: unknown): void {
  const list = message[name];
  if (Array.isArray(list)) list.push(value);
  else message[name] = repeated ? [value] : value;
}
