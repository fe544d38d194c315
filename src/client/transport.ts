/** How the client sends one request and interprets the response. */
import type { TSchema } from "@sinclair/typebox";
import { Check } from "@sinclair/typebox/value";
import { RequestError, type Role, readBody, request, retryAfterSeconds, tokenVariable } from "../base/http/mod.ts";
import { messageOf, ProblemError, parseJson, SecopsError } from "../base/mod.ts";
import { ProblemSchema } from "../contracts/mod.ts";

const DEFAULT_TIMEOUT_MS = 30_000;

export interface ClientOptions {
  /** The base URL of a core or an edge, without `/api/v1`. */
  url: string;
  /** One token for each role that will be used, without its label. */
  tokens: Partial<Record<Role, string>>;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** The timeout of a whole request, including its response. */
  timeoutMs?: number;
}

/** An error response with `Retry-After`: the same request may work later. */
export class RetryLaterError extends ProblemError {
  override name = "RetryLaterError";

  constructor(
    code: ProblemError["code"],
    detail: string,
    readonly seconds: number,
  ) {
    super(code, detail);
  }
}

/** A response that is not from secops, such as the error page of a proxy or of the hosting platform. */
export class ForeignResponseError extends SecopsError {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export type Bytes = string | Uint8Array<ArrayBuffer>;

interface ApiRequest {
  role: Role;
  method?: "POST" | "PATCH";
  query?: object;
  body?: unknown;
  /** JSON to send as it is, in place of `body`. */
  bytes?: Bytes;
  /** The `Idempotency-Key`. */
  key?: string;
}

export type Send = <Schema extends TSchema>(
  path: string,
  schema: Schema,
  sent: ApiRequest,
) => Promise<Schema["static"]>;

export function createTransport(options: ClientOptions): Send {
  const { tokens, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const base = parseBaseUrl(options.url);

  async function fetchText(path: string, sent: ApiRequest): Promise<[Response, string]> {
    const { role, method, query, body, bytes } = sent;
    const headers = buildHeaders(sent, tokens[role]);
    const url = new URL(`${base}/api/v1/${path}${toQueryString(query)}`);
    const init = { method, headers, body: bytes ?? JSON.stringify(body), timeoutMs, fetch: options.fetch };
    try {
      return await request(url, init, async (response, body) => [response, (await readBody({ body }, Infinity)) ?? ""]);
    } catch (error) {
      // Unlike a webhook's, this URL holds no secret, so the runtime's own message may be shown.
      const { timedOut = false, cause = error } = error instanceof RequestError ? error : {};
      const reason = timedOut ? `it did not answer within ${timeoutMs / 1000} s` : messageOf(cause);
      throw new SecopsError(`Cannot reach ${base}: ${reason}`, { cause });
    }
  }

  return async (path, schema, sent) => {
    const [response, text] = await fetchText(path, sent);
    const value = parseJson(text);
    if (response.ok && hasRequiredFields(schema, value)) return value;
    const wait = retryAfterSeconds(response);
    if (response.ok || !Check(ProblemSchema, value)) {
      const message = `Cannot use the response from ${base}: it is HTTP ${response.status}, and not from secops`;
      // A proxy in front of the server may send `Retry-After` too.
      if (wait > 0 && !response.ok) throw new RetryLaterError("unavailable", message, wait);
      throw new ForeignResponseError(message, response.status);
    }
    const { code, detail, errors } = value;
    if (wait > 0) throw new RetryLaterError(code, detail, wait);
    const lacksToken = code === "unauthenticated" && !tokens[sent.role];
    throw new ProblemError(
      code,
      lacksToken ? `This request needs the ${sent.role} token: ${tokenVariable(sent.role)}` : detail,
      errors,
    );
  };
}

/** An error does not quote the URL, which may hold a password. */
function parseBaseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new SecopsError("Cannot use the server's URL: expected one like http://127.0.0.1:8090, with no user name");
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

/** Checked here, since the error that `fetch` throws for a bad header quotes its value. */
function buildHeaders({ body, bytes, key }: ApiRequest, token: string | undefined): Record<string, string> {
  const all = {
    ...(token && { Authorization: `Bearer ${token.trim()}` }),
    ...((bytes ?? body) !== undefined && { "Content-Type": "application/json" }),
    ...(key !== undefined && { "Idempotency-Key": key }),
  };
  const [bad] = Object.entries(all).find(([, value]) => /[^\x20-\x7e]/.test(value)) ?? [];
  if (bad) throw new SecopsError(`Cannot send the ${bad} header: it takes printable ASCII only`);
  return all;
}

function toQueryString(query: object = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return given.length > 0
    ? `?${new URLSearchParams(given.map(([name, value]): [string, string] => [name, `${value}`]))}`
    : "";
}

/** Enough to tell our response from a proxy's. A full validation would reject a newer server that knows more types. */
function hasRequiredFields({ required = [] }: TSchema, value: unknown): boolean {
  return typeof value === "object" && value !== null && required.every((name: string) => name in value);
}

/** An ID as one segment of a path. */
export function encodePathSegment(id: string): string {
  // However these are encoded, they would lead to another route.
  if (/^\.{0,2}$/.test(id)) throw new ProblemError("invalid_id", "Not a valid ID: it is empty or only dots");
  return encodeURIComponent(id.toWellFormed());
}
