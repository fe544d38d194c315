import { gunzipSync } from "node:zlib";
import { codeOf, parseJson } from "../../../base/mod.ts";
import { decodeProtobuf } from "./protobuf.ts";
import { OTLP_LIMITS, OtlpError, type OtlpRecord, type OtlpSignal } from "./record.ts";
import { listRecords } from "./request.ts";

const [QUOTE, BACKSLASH, BRACE, BRACKET] = Buffer.from('"\\{[');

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
  if (body.encoding === "protobuf") return listRecords(decodeProtobuf(bytes, body.signal));
  if (countObjects(bytes) > OTLP_LIMITS.objects) {
    throw new OtlpError("too-large", `the request has more than ${OTLP_LIMITS.objects} objects and lists`);
  }
  const request = parseJson(new TextDecoder().decode(bytes));
  if (request === undefined) throw new OtlpError("malformed", "not valid JSON");
  return listRecords(request);
}

/** How many objects and lists a JSON text opens, without building them. */
function countObjects(bytes: Uint8Array): number {
  let count = 0;
  let isInString = false;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) isInString = !isInString;
    else if (isInString && byte === BACKSLASH) at++;
    else if (!isInString && (byte === BRACE || byte === BRACKET)) count++;
  }
  return count;
}

function gunzip(bytes: Uint8Array): Uint8Array {
  try {
    return gunzipSync(bytes, { maxOutputLength: OTLP_LIMITS.bodyBytes });
  } catch (error) {
    if (codeOf(error) !== "ERR_BUFFER_TOO_LARGE") throw new OtlpError("malformed", "not valid gzip");
    throw new OtlpError("too-large", `it decompresses to more than ${OTLP_LIMITS.bodyBytes} bytes`);
  }
}
