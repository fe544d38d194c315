/** OTLP over HTTP, answered as its specification says: in the request's own encoding, and errors as a `Status`. */
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import type { Intake, Receipt } from "../../../app/intake/mod.ts";
import { PROBLEM_STATUS, ProblemError } from "../../../base/mod.ts";
import { OTLP_LIMITS, type OtlpBody, type OtlpSignal } from "../../../runtimes/mod.ts";
import { type ProtocolRoute, protocolResponse } from "../mod.ts";

type Encoding = OtlpBody["encoding"];

const MEDIA_TYPES = { json: "application/json", protobuf: "application/x-protobuf" } as const;
const REJECTED_FIELD = { logs: "rejectedLogRecords", traces: "rejectedSpans" } as const;
/** The `google.rpc.Code` for each HTTP status. Any other is INTERNAL. */
const RPC_CODES: Record<number, number> = { 400: 3, 401: 16, 403: 7, 405: 12, 413: 8, 415: 3, 429: 8, 503: 14 };
const RPC_INTERNAL = 13;

export function otlpRoutes(intake: Intake): ProtocolRoute[] {
  return [otlpRoute(intake, "logs", "exportLogs"), otlpRoute(intake, "traces", "exportTraces")];
}

function otlpRoute(intake: Intake, signal: OtlpSignal, name: string): ProtocolRoute {
  return {
    name,
    summary: `Store the calls and prompts in an agent's OTLP ${signal}`,
    method: "POST",
    path: `/v1/${signal}`,
    role: "ingest",
    protocol: {
      name: "otlp",
      mediaTypes: Object.values(MEDIA_TYPES),
      body: `An OTLP export request of at most ${OTLP_LIMITS.bodyBytes} bytes. \`Content-Encoding\` may be \`gzip\``,
      response: "An OTLP export response. The events are on the disk, apart from those that `partialSuccess` counts",
      error: "A `google.rpc.Status`",
      errors: [400, 401, 403, 405, 413, 415, 429, 500, 503],
    },
    async handle(request, { actor }) {
      const { headers, body: chunks } = request;
      const encoding = encodingOf(request);
      if (!encoding) throw unsupported(`Content-Type must be ${Object.values(MEDIA_TYPES).join(" or ")}`);
      const compression = headers.get("content-encoding")?.trim().toLowerCase() || "identity";
      if (compression !== "gzip" && compression !== "identity") throw unsupported("Content-Encoding may only be gzip");
      const length = Number(headers.get("content-length"));
      const receipt = await intake.receive(
        { chunks, length, encoding, signal, isGzipped: compression === "gzip" },
        actor,
      );
      return protocolResponse(encodeReceipt(receipt, encoding, signal), { type: MEDIA_TYPES[encoding] });
    },
    refuse(problem, request, headers) {
      const encoding = encodingOf(request) ?? "json";
      return protocolResponse(encodeStatus(problem, encoding), { type: MEDIA_TYPES[encoding], problem, headers });
    },
  };
}

function encodingOf({ headers }: Request): Encoding | undefined {
  const type = headers.get("content-type")?.split(";", 1)[0]?.trim().toLowerCase();
  return type === MEDIA_TYPES.json ? "json" : type === MEDIA_TYPES.protobuf ? "protobuf" : undefined;
}

function unsupported(message: string): ProblemError {
  return new ProblemError("unsupported_media_type", message);
}

/** A message without rejected records is a warning. With neither, `partial_success` must be left out. */
function encodeReceipt(
  { rejected, message }: Receipt,
  encoding: Encoding,
  signal: OtlpSignal,
): string | Uint8Array<ArrayBuffer> {
  if (encoding === "json") {
    const partialSuccess = { [REJECTED_FIELD[signal]]: String(rejected), errorMessage: message };
    return JSON.stringify(message ? { partialSuccess } : {});
  }
  const writer = new BinaryWriter();
  if (message) writer.tag(1, WireType.LengthDelimited).bytes(encodeNumberAndText(rejected, message));
  return writer.finish();
}

function encodeStatus(problem: ProblemError, encoding: Encoding): string | Uint8Array<ArrayBuffer> {
  const [code, message] = [RPC_CODES[PROBLEM_STATUS[problem.code]] ?? RPC_INTERNAL, problem.message];
  return encoding === "json" ? JSON.stringify({ code, message }) : encodeNumberAndText(code, message);
}

/** Both a `Status` and a partial success are a number in field 1 and a text in field 2. */
function encodeNumberAndText(number: number, text: string): Uint8Array<ArrayBuffer> {
  return new BinaryWriter()
    .tag(1, WireType.Varint)
    .int32(number)
    .tag(2, WireType.LengthDelimited)
    .string(text)
    .finish();
}
