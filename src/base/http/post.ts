/**
 * One POST, limited in time and size, that never follows a redirect. No error quotes the URL, which may be a secret.
 */

import { SecopsError } from "../mod.ts";
import { readBody } from "./read-body.ts";
import { RequestError, request } from "./request.ts";
import { retryAfterSeconds } from "./retry-after.ts";

export interface PostOptions {
  timeoutMs: number;
  /** The type is JSON unless one is given. */
  headers?: Record<string, string>;
  /** Without it, the response's body is never read. */
  maxResponseBytes?: number;
  /** Stops the request, which then throws the signal's reason. */
  signal?: AbortSignal;
}

export interface PostResponse {
  status: number;
  /** Undefined if it was not read, or is over `maxResponseBytes`. */
  text: string | undefined;
  /** Its `Retry-After`, or 0. */
  retryAfterMs: number;
}

export function parseHttpUrl(typed: string, setting: string): URL {
  const url = URL.parse(typed);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new SecopsError(`Cannot use ${setting}: expected a whole URL that starts with https:// or http://`);
}

export async function post(url: URL, body: string, options: PostOptions): Promise<PostResponse> {
  const { timeoutMs, maxResponseBytes, signal } = options;
  const headers = { "content-type": "application/json", ...options.headers };
  const sending = request(url, { method: "POST", headers, body, timeoutMs, signal }, async (response, chunks) => ({
    status: response.status,
    text: maxResponseBytes === undefined ? undefined : await readBody({ body: chunks }, maxResponseBytes),
    retryAfterMs: Math.max(0, retryAfterSeconds(response) * 1000 || 0),
  }));
  return await sending.catch((error: unknown) => {
    if (!(error instanceof RequestError && error.timedOut)) throw error;
    throw new RequestError(`${error.message}. It may have arrived all the same`, true);
  });
}
