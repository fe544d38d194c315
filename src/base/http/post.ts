/** One POST: bounded in time and size, and never sent on elsewhere. No error quotes the URL, which may be a secret. */

import { SecopsError } from "../mod.ts";
import { readBody } from "./read-body.ts";
import { secondsToWait } from "./retry-after.ts";

/** Bun's own limit on silence would end a longer wait early. Other runtimes neither know nor mind the option. */
const NO_IDLE_LIMIT = { timeout: false };

export interface PostOptions {
  timeoutMs: number;
  /** The type is JSON unless one is given. */
  headers?: Record<string, string>;
  /** Without it, the reply's body is never read. */
  maxReplyBytes?: number;
  /** Stops the request, which then throws the signal's reason. */
  signal?: AbortSignal;
}

export interface Reply {
  status: number;
  /** Undefined if it was not read, or is over `maxReplyBytes`. */
  text: string | undefined;
  /** Its `Retry-After`, or 0. */
  askedMs: number;
}

/** There was no whole reply. */
export class PostError extends SecopsError {
  override name = "PostError";
  readonly timedOut: boolean;

  constructor(message: string, timedOut: boolean) {
    super(message);
    this.timedOut = timedOut;
  }
}

export function httpUrlOf(typed: string, setting: string): URL {
  const url = URL.parse(typed);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new SecopsError(`Cannot use ${setting}: expected a whole URL that starts with https:// or http://`);
}

/** A user and password in the URL travel as basic authentication, unless the headers have another. */
export async function post(url: URL, body: string, options: PostOptions): Promise<Reply> {
  const { timeoutMs, maxReplyBytes, signal } = options;
  const headers = { "content-type": "application/json", ...loginOf(url), ...options.headers };
  const bare = Object.assign(new URL(url), { username: "", password: "" });
  const deadline = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(bare, {
      method: "POST",
      headers,
      body,
      redirect: "manual",
      ...NO_IDLE_LIMIT,
      signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
    });
    const askedMs = Math.max(0, secondsToWait(response) * 1000 || 0);
    return { status: response.status, text: await textOf(response, maxReplyBytes), askedMs };
  } catch (error) {
    signal?.throwIfAborted();
    if (deadline.aborted) {
      throw new PostError(`no answer in ${timeoutMs / 1000} s. It may have arrived all the same`, true);
    }
    throw new PostError(`the connection failed (${(error as { code?: string }).code ?? "no reason given"})`, false);
  }
}

/** The header for a URL's user and password, if it has any. */
export function loginOf({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  // A parsed URL is ASCII, and each escape stands for one byte.
  const bytes = `${username}:${password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return { authorization: `Basic ${btoa(bytes)}` };
}

async function textOf(response: Response, maxBytes: number | undefined): Promise<string | undefined> {
  if (maxBytes !== undefined) return await readBody(response, maxBytes);
  await response.body?.cancel();
  return undefined;
}
