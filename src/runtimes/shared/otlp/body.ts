import { gunzipSync } from "node:zlib";
import { codeOf } from "../../../base/mod.ts";
import { decodeJson } from "./json.ts";
import { decodeProtobuf } from "./protobuf.ts";
import { OTLP_LIMITS, OtlpError, type OtlpRecord, type OtlpSignal } from "./record.ts";
import { listRecords } from "./request.ts";

/** The body of an OTLP/HTTP request, as it was sent. */
export interface OtlpBody {
  bytes: Uint8Array;
  encoding: "json" | "protobuf";
  isGzipped: boolean;
  /** What its route takes. JSON names its own signal, and is read whichever that is. */
  signal: OtlpSignal;
}

/** The records of a body, in order of time. Throws an `OtlpError` if it cannot be decoded or exceeds a limit. */
export function decodeBody(body: OtlpBody): OtlpRecord[] {
  const bytes = body.isGzipped ? gunzip(body.bytes) : body.bytes;
  return listRecords(body.encoding === "protobuf" ? decodeProtobuf(bytes, body.signal) : decodeJson(bytes));
}

function gunzip(bytes: Uint8Array): Uint8Array {
  try {
    return gunzipSync(bytes, { maxOutputLength: OTLP_LIMITS.bodyBytes });
  } catch (error) {
    if (codeOf(error) !== "ERR_BUFFER_TOO_LARGE") throw new OtlpError("malformed", "not valid gzip");
    throw new OtlpError("too-large", `it decompresses to more than ${OTLP_LIMITS.bodyBytes} bytes`);
  }
}
