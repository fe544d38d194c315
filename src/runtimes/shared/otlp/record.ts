import { type Fields, MIB, SecopsError } from "../../../base/mod.ts";

export const OTLP_LIMITS = {
  /** One request's body, both before and after it is decompressed. */
  bodyBytes: 16 * MIB,
  /** The log records or spans of one request. */
  records: 20_000,
  /** The fields of one protobuf request. Two bytes on the wire can become an object in memory. */
  fields: 2_000_000,
  /** The fields of one log record or span in protobuf, and those around the records. */
  recordFields: 200_000,
  /** The attributes of one request, with the items of their lists and maps. */
  values: 400_000,
  /** Lists and maps inside one attribute. What lies deeper is left out. */
  valueDepth: 32,
} as const;

export type OtlpSignal = "logs" | "traces";

/** A log record or a span, with its attributes as plain values. All of it is the sender's word. */
export interface OtlpRecord {
  signal: OtlpSignal;
  /** A log record's event name, or a span's name. */
  name: string;
  /** When it was logged, or when the span ended, in epoch milliseconds. 0 if it does not say. */
  time: number;
  /** When the span began. For a log record it equals `time`. */
  startTime: number;
  attributes: Fields;
  resource: Fields;
  /** The name of the instrumentation scope. */
  scope: string;
  body: unknown;
  /** In lower-case hex, or empty. */
  traceId: string;
  /** The GenAI conversation that it, or another span of its trace in the same request, names. */
  conversation?: string;
  /** The message of a span whose status is an error, which may be empty. */
  error?: string;
  /** It was too large, and has been shortened. */
  isCut?: true;
}

/** A request that cannot be decoded, or exceeds a limit. The message never quotes it, since it may hold a secret. */
export class OtlpError extends SecopsError {
  override name = "OtlpError";

  constructor(
    readonly kind: "malformed" | "too-large",
    message: string,
  ) {
    super(message);
  }
}

export function checkCount(count: number, max: number, what: string): void {
  if (count > max) throw new OtlpError("too-large", `the request has more than ${max} ${what}`);
}

/** An attribute that exporters send either as a boolean or as a string. */
export function booleanOf(value: unknown): boolean | undefined {
  if (typeof value === "boolean") return value;
  return value === "true" ? true : value === "false" ? false : undefined;
}

/** An attribute that exporters send either as a number or as a string. */
export function numberOf(value: unknown): number | undefined {
  const number = typeof value === "string" && value !== "" ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : undefined;
}
