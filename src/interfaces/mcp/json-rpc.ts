/** The server's side of JSON-RPC 2.0, with one message on each line. */
import { type Fields, isFields, MIB, messageOf, visibleJson } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import { splitLines, TOO_LONG } from "./lines.ts";

const MAX_LINE_BYTES = MIB;
const MAX_BATCH = 32;
const MAX_ERROR_LENGTH = 300;

const ERROR_CODES = {
  parse_error: -32700,
  invalid_request: -32600,
  method_not_found: -32601,
  invalid_params: -32602,
  internal_error: -32603,
};

export class RpcError extends Error {
  override name = "RpcError";

  constructor(
    readonly code: keyof typeof ERROR_CODES,
    message: string,
  ) {
    super(message);
  }
}

export type Methods = Record<string, (params: Fields) => object>;
type Id = string | number;

/** Yields the line that answers each request, in order, until the input ends. */
export async function* answerRequests(input: AsyncIterable<Uint8Array>, methods: Methods): AsyncGenerator<string> {
  for await (const line of splitLines(input, MAX_LINE_BYTES)) {
    const response =
      line === TOO_LONG
        ? failure(null, new RpcError("invalid_request", `A message may have at most ${MAX_LINE_BYTES} bytes`))
        : answerLine(line.trim(), methods);
    if (response) yield visibleJson(response, 0);
  }
}

function answerLine(line: string, methods: Methods): object | undefined {
  if (line === "") return undefined;
  let sent: unknown;
  try {
    sent = JSON.parse(line);
  } catch {
    return failure(null, new RpcError("parse_error", "The line is not JSON. Send each message on one line"));
  }
  if (!Array.isArray(sent)) return answerMessage(sent, methods);
  if (sent.length === 0 || sent.length > MAX_BATCH) {
    return failure(null, new RpcError("invalid_request", `A batch must have 1 to ${MAX_BATCH} messages`));
  }
  const responses = sent.flatMap((message) => answerMessage(message, methods) ?? []);
  return responses.length > 0 ? responses : undefined;
}

/** A notification or a response gets no answer. None needs any action, since a request ends before the next is read. */
function answerMessage(message: unknown, methods: Methods): object | undefined {
  const fields = isFields(message) ? message : {};
  const { jsonrpc, method, params } = fields;
  const isResponse = method === undefined && ("result" in fields || "error" in fields);
  if (isResponse || (typeof method === "string" && !("id" in fields))) return undefined;
  const id = typeof fields.id === "string" || typeof fields.id === "number" ? fields.id : null;
  try {
    if (jsonrpc !== "2.0" || typeof method !== "string" || id === null) {
      throw new RpcError("invalid_request", 'A request needs "jsonrpc": "2.0", a method, and a string or number as id');
    }
    const run = Object.hasOwn(methods, method) ? methods[method] : undefined;
    if (!run) throw new RpcError("method_not_found", `Method not found: ${method}`);
    const given = params ?? {};
    if (!isFields(given)) throw new RpcError("invalid_params", "params must be an object");
    return { jsonrpc, id, result: run(given) };
  } catch (error) {
    return failure(id, error);
  }
}

function failure(id: Id | null, error: unknown): object {
  const code = ERROR_CODES[error instanceof RpcError ? error.code : "internal_error"];
  return { jsonrpc: "2.0", id, error: { code, message: cleanText(messageOf(error), MAX_ERROR_LENGTH) } };
}
