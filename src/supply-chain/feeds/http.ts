/** The one way that collectors reach the network: bounded in time and size, and as patient as the server asks. */
import type { Store } from "../../../db/mod.ts";
import { RequestError, request, secondsToWait } from "../../base/http/mod.ts";
import { formatTime, MIB, SecopsError } from "../../base/mod.ts";
import type { Source } from "./settings.ts";
import { readState, saveState } from "./state.ts";

const USUAL_TIMEOUT_MS = 20_000;
/** The time-out is for silence. A reply that trickles on gets this many of them in all. */
const TIMEOUTS_IN_ALL = 30;
const HEADERS = { "user-agent": "secops", accept: "application/json, */*;q=0.5" };
const LONGEST_WAIT_MS = 86_400_000;

type Reason = "rate_limited" | "timeout" | "unreachable" | "http_error" | "too_large" | "broken_reply";

/** A source that did not deliver. Its `reason` may leave the machine. */
export class FeedError extends SecopsError {
  override name = "FeedError";

  constructor(
    readonly reason: Reason,
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** One collector's visit to its source. */
export interface Visit {
  store: Store;
  source: Source;
  signal?: AbortSignal;
  timeoutMs?: number;
}

interface Wanted {
  /** Under the source's URL, and already encoded. */
  path?: string;
  etag?: string | null;
  maxBytes: number;
}

export type Reply<Body> =
  { kind: "body"; body: Body; etag: string | null } | { kind: "unchanged" } | { kind: "missing" };

function failure({ source }: Visit, reason: Reason, cause: string, status?: number): FeedError {
  return new FeedError(reason, `Cannot use ${source.name} at ${source.url.host}: ${cause}`, status);
}

export function brokenReply(visit: Visit, cause: string): FeedError {
  return failure(visit, "broken_reply", cause);
}

export function notFound(visit: Visit, what: string): FeedError {
  return failure(visit, "http_error", `it has no ${what} (HTTP 404)`, 404);
}

function refusalOf(visit: Visit, response: Response): FeedError {
  const { status } = response;
  const waitMs = Math.min(secondsToWait(response) * 1000, LONGEST_WAIT_MS);
  if (!(waitMs > 0)) return failure(visit, status === 429 ? "rate_limited" : "http_error", `HTTP ${status}`, status);
  const retryAt = Date.now() + waitMs;
  saveState(visit.store, visit.source, { retryAt });
  return failure(visit, "rate_limited", `HTTP ${status}, and it asks us to wait until ${formatTime(retryAt)}`, status);
}

/** Hands the body to `take` piece by piece, and answers with its size. */
export async function stream(visit: Visit, wanted: Wanted, take: (piece: Uint8Array) => void): Promise<Reply<number>> {
  const { store, source, signal, timeoutMs = USUAL_TIMEOUT_MS } = visit;
  const retryAt = readState(store, source).retryAt ?? 0;
  if (retryAt > Date.now() && retryAt <= Date.now() + LONGEST_WAIT_MS)
    throw failure(visit, "rate_limited", `it asked us to wait until ${formatTime(retryAt)}`);

  const url = new URL(source.url);
  if (wanted.path) url.pathname = `${url.pathname.replace(/\/+$/, "")}/${wanted.path}`;
  const headers = { ...HEADERS, ...(wanted.etag && { "if-none-match": wanted.etag }) };
  const limits = { timeoutMs: timeoutMs * TIMEOUTS_IN_ALL, idleTimeoutMs: timeoutMs, signal };

  async function read(response: Response, chunks: AsyncIterable<Uint8Array>): Promise<Reply<number>> {
    if (response.status === 304 && wanted.etag) return { kind: "unchanged" };
    if (response.status === 404 || response.status === 410) return { kind: "missing" };
    if (!response.ok) throw refusalOf(visit, response);
    let size = 0;
    for await (const chunk of chunks) {
      size += chunk.length;
      if (size > wanted.maxBytes) throw failure(visit, "too_large", `its reply is over ${wanted.maxBytes / MIB} MiB`);
      take(chunk);
    }
    if (size === 0) throw brokenReply(visit, "its reply is empty");
    return { kind: "body", body: size, etag: response.headers.get("etag") };
  }

  return await request(url, { headers, followRedirects: true, ...limits }, read).catch((error: unknown) => {
    throw error instanceof RequestError
      ? failure(visit, error.timedOut ? "timeout" : "unreachable", error.message)
      : error;
  });
}

export async function getBytes(visit: Visit, wanted: Wanted): Promise<Reply<Uint8Array>> {
  const pieces: Uint8Array[] = [];
  const reply = await stream(visit, wanted, (piece) => pieces.push(piece));
  return reply.kind === "body" ? { ...reply, body: Buffer.concat(pieces) } : reply;
}

export async function getText(visit: Visit, wanted: Wanted): Promise<Reply<string>> {
  const reply = await getBytes(visit, wanted);
  return reply.kind === "body" ? { ...reply, body: new TextDecoder().decode(reply.body) } : reply;
}

export async function getJson(visit: Visit, wanted: Wanted): Promise<Reply<unknown>> {
  const reply = await getText(visit, wanted);
  try {
    return reply.kind === "body" ? { ...reply, body: JSON.parse(reply.body) } : reply;
  } catch {
    throw brokenReply(visit, "its reply is not JSON");
  }
}
