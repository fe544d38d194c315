/** All the collectors' requests. They are limited in time and size, and they obey a server's `Retry-After`. */

import type { Store } from "../../../db/mod.ts";
import { RequestError, request, retryAfterSeconds } from "../../base/http/mod.ts";
import { collectGarbageEagerly } from "../../base/memory/mod.ts";
import { DAY_MS, formatTime, MIB, SecopsError } from "../../base/mod.ts";
import { createJsonStream, JsonSyntaxError, LimitError, type Shape, WHOLE } from "../../base/parsing/mod.ts";
import type { FeedSource } from "./settings.ts";
import { readState, saveState } from "./state.ts";

const DEFAULT_TIMEOUT_MS = 20_000;
/** The timeout applies to each silence. A response that keeps trickling in may take this many timeouts in all. */
const TOTAL_TIMEOUT_FACTOR = 30;
const HEADERS = { "user-agent": "secops", accept: "application/json, */*;q=0.5" };
const MAX_WAIT_MS = DAY_MS;

type FailureReason = "rate_limited" | "timeout" | "unreachable" | "http_error" | "too_large" | "broken_reply";

/** A request to a source failed. `reason` is a fixed word, so it is safe to send to the edge. */
export class FeedError extends SecopsError {
  override name = "FeedError";

  constructor(
    readonly reason: FailureReason,
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** What a collector needs to make requests to its source. */
export interface FeedContext {
  store: Store;
  source: FeedSource;
  signal?: AbortSignal;
  timeoutMs?: number;
}

interface FeedRequest {
  /** Relative to the source's URL, and already percent-encoded. */
  path?: string;
  etag?: string | null;
  maxBytes: number;
}

export type FeedResponse<Body> =
  { kind: "body"; body: Body; etag: string | null } | { kind: "unchanged" } | { kind: "missing" };

function feedError({ source }: FeedContext, reason: FailureReason, cause: string, status?: number): FeedError {
  return new FeedError(reason, `Cannot use ${source.name} at ${source.url.host}: ${cause}`, status);
}

export function invalidResponse(context: FeedContext, cause: string): FeedError {
  return feedError(context, "broken_reply", cause);
}

export function missingFile(context: FeedContext, what: string): FeedError {
  return feedError(context, "http_error", `it has no ${what} (HTTP 404)`, 404);
}

function toHttpError(context: FeedContext, response: Response): FeedError {
  const { status } = response;
  const waitMs = Math.min(retryAfterSeconds(response) * 1000, MAX_WAIT_MS);
  if (!(waitMs > 0))
    return feedError(context, status === 429 ? "rate_limited" : "http_error", `HTTP ${status}`, status);
  const retryAt = Date.now() + waitMs;
  saveState(context.store, context.source, { retryAt });
  return feedError(
    context,
    "rate_limited",
    `HTTP ${status}, and it asks us to wait until ${formatTime(retryAt)}`,
    status,
  );
}

/** Passes the body to `onChunk` as it arrives. The result's `body` is its size in bytes. */
export async function download(
  context: FeedContext,
  options: FeedRequest,
  onChunk: (chunk: Uint8Array) => void,
): Promise<FeedResponse<number>> {
  const { store, source, signal, timeoutMs = DEFAULT_TIMEOUT_MS } = context;
  const retryAt = readState(store, source).retryAt ?? 0;
  if (retryAt > Date.now() && retryAt <= Date.now() + MAX_WAIT_MS)
    throw feedError(context, "rate_limited", `it asked us to wait until ${formatTime(retryAt)}`);

  const url = new URL(source.url);
  if (options.path) url.pathname = `${url.pathname.replace(/\/+$/, "")}/${options.path}`;
  const headers = { ...HEADERS, ...(options.etag && { "if-none-match": options.etag }) };
  const limits = { timeoutMs: timeoutMs * TOTAL_TIMEOUT_FACTOR, idleTimeoutMs: timeoutMs, signal };

  async function read(response: Response, chunks: AsyncIterable<Uint8Array>): Promise<FeedResponse<number>> {
    if (response.status === 304 && options.etag) return { kind: "unchanged" };
    if (response.status === 404 || response.status === 410) return { kind: "missing" };
    if (!response.ok) throw toHttpError(context, response);
    let size = 0;
    for await (const chunk of chunks) {
      size += chunk.length;
      if (size > options.maxBytes)
        throw feedError(context, "too_large", `its response is over ${options.maxBytes / MIB} MiB`);
      onChunk(chunk);
    }
    if (size === 0) throw invalidResponse(context, "its response is empty");
    return { kind: "body", body: size, etag: response.headers.get("etag") };
  }

  return await request(url, { headers, followRedirects: true, ...limits }, read).catch((error: unknown) => {
    throw error instanceof RequestError
      ? feedError(context, error.timedOut ? "timeout" : "unreachable", error.message)
      : error;
  });
}

export async function getBytes(context: FeedContext, options: FeedRequest): Promise<FeedResponse<Uint8Array>> {
  const chunks: Uint8Array[] = [];
  const response = await download(context, options, (chunk) => chunks.push(chunk));
  return response.kind === "body" ? { ...response, body: Buffer.concat(chunks) } : response;
}

/** The text in pieces that end with a line, since joining them would take its size again. */
export async function getTextPieces(context: FeedContext, options: FeedRequest): Promise<FeedResponse<string[]>> {
  const decoder = new TextDecoder();
  const pieces: string[] = [];
  let rest = "";
  const response = await download(context, options, (chunk) => {
    const text = decoder.decode(chunk, { stream: true });
    const end = text.lastIndexOf("\n") + 1;
    if (end > 0) pieces.push(rest + text.slice(0, end));
    rest = end > 0 ? text.slice(end) : rest + text;
    collectGarbageEagerly();
  });
  return response.kind === "body" ? { ...response, body: [...pieces, rest + decoder.decode()] } : response;
}

/** Parses the response as it arrives, and keeps only the parts that `shape` asks for. */
export async function getJson(
  context: FeedContext,
  { shape = WHOLE, ...options }: FeedRequest & { shape?: Shape },
): Promise<FeedResponse<unknown>> {
  const stream = createJsonStream(shape);
  const decoder = new TextDecoder();
  function parse<Result>(step: () => Result): Result {
    try {
      return step();
    } catch (error) {
      if (error instanceof LimitError)
        throw feedError(context, "too_large", `its response is too large: ${error.message}`);
      throw error instanceof JsonSyntaxError ? invalidResponse(context, "its response is not JSON") : error;
    }
  }
  const response = await download(context, options, (chunk) =>
    parse(() => stream.write(decoder.decode(chunk, { stream: true }))),
  );
  if (response.kind !== "body") return response;
  const [body, ...others] = parse(() => stream.end());
  if (others.length > 0) throw invalidResponse(context, "its response is not JSON");
  return { ...response, body };
}
