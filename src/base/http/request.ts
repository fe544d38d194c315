/** Every request that secops sends goes through here. No error quotes the URL, which may be a secret. */
import { codeOf, SecopsError } from "../mod.ts";

/** Bun's own idle timeout would end a longer wait early. Other runtimes ignore the option. */
const NO_IDLE_LIMIT = { timeout: false };

export interface RequestOptions {
  method?: "POST" | "PATCH";
  headers?: Record<string, string>;
  body?: string | Uint8Array<ArrayBuffer>;
  /** The limit for the whole request and response. */
  timeoutMs: number;
  /** The longest wait for the next data. */
  idleTimeoutMs?: number;
  /** Off by default, so that a token or a finding goes only where it was meant to. */
  followRedirects?: boolean;
  /** Stops the request, which then throws the signal's reason. */
  signal?: AbortSignal;
  fetch?(url: string, init: RequestInit): Promise<Response>;
}

/** No complete response arrived. */
export class RequestError extends SecopsError {
  override name = "RequestError";

  constructor(
    message: string,
    readonly timedOut: boolean,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/**
 * Sends a request, and hands the response to `read` with its body in chunks. What `read` leaves of the body is dropped.
 * A user and password in the URL travel as basic authentication, unless the headers have another.
 */
export async function request<Result>(
  url: URL,
  options: RequestOptions,
  read: (response: Response, chunks: AsyncIterable<Uint8Array>) => Promise<Result>,
): Promise<Result> {
  const { method, body, timeoutMs, idleTimeoutMs = timeoutMs, signal, fetch: send = fetch } = options;
  const expiry = new AbortController();
  const expireAfter = (ms: number): ReturnType<typeof setTimeout> =>
    setTimeout(() => expiry.abort(new DOMException(`no answer in ${ms / 1000} s`, "TimeoutError")), ms);
  const deadline = expireAfter(timeoutMs);
  let idle = expireAfter(idleTimeoutMs);
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;

  /** The runtime's own message may quote the URL, so only its code is kept. */
  function fail(cause: unknown): never {
    signal?.throwIfAborted();
    const { aborted, reason } = expiry.signal;
    if (aborted) throw new RequestError(reason.message, true, { cause: reason });
    throw new RequestError(`the connection failed (${codeOf(cause) || "no reason given"})`, false, { cause });
  }

  async function* chunks(): AsyncGenerator<Uint8Array> {
    while (reader) {
      clearTimeout(idle);
      idle = expireAfter(idleTimeoutMs);
      const { value } = await reader.read().catch(fail);
      if (!value) return;
      yield value;
    }
  }

  try {
    const response = await send(Object.assign(new URL(url), { username: "", password: "" }).href, {
      method,
      // As a header, `fetch` drops the login when it is redirected to another origin.
      headers: { ...basicAuthorization(url), ...options.headers },
      body,
      redirect: options.followRedirects ? "follow" : "manual",
      signal: signal ? AbortSignal.any([signal, expiry.signal]) : expiry.signal,
      ...NO_IDLE_LIMIT,
    }).catch(fail);
    reader = response.body?.getReader() as typeof reader;
    return await read(response, chunks());
  } finally {
    clearTimeout(deadline);
    clearTimeout(idle);
    await reader?.cancel().catch(() => undefined);
  }
}

/** The header for a URL's user and password, if it has any. */
function basicAuthorization({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  // A parsed URL is ASCII, and each escape stands for one byte.
  const bytes = `${username}:${password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return { authorization: `Basic ${btoa(bytes)}` };
}
