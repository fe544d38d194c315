import type { Role } from "../../../../base/http/bearer-tokens.ts";
import type { Problem } from "../../../../contracts/mod.ts";
import { session } from "./session.ts";
import { signal } from "./signal.ts";

const TIMEOUT_MS = 10_000;
/** Executing an action can take as long as its sandbox's time limit. */
const WRITE_TIMEOUT_MS = 600_000;

export class RequestError extends Error {
  override name = "RequestError";

  /** `status` is 0 when there was no response. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  get isOutage(): boolean {
    return this.status === 0 || this.status >= 500;
  }
}

/** Whether the last request reached the server, and when one last succeeded. */
export const connection = signal<{ state: "up" | "down" | "signed_out"; lastGood?: number }>({ state: "up" });

/** Goes up after each write, sign-in and reconnection. `useResource` reloads when it changes. */
export const refreshCount = signal(0);

/** Makes everything on screen load its data again. */
export function refreshAll(): void {
  refreshCount.set(refreshCount.get() + 1);
}

/** `path` is under `/api/v1`. */
export function apiGet<T>(path: string): Promise<T> {
  return request<T>(path, /\/risk(?:\?|$)/.test(path) ? "intelligence" : "read");
}

/** A question that is too long for a URL. It changes nothing. */
export function apiAsk<T>(path: string, body: object): Promise<T> {
  return request<T>(path, "read", { method: "POST", body, timeoutMs: WRITE_TIMEOUT_MS });
}

export async function apiWrite<T>(method: "POST" | "PATCH", path: string, body: object = {}): Promise<T> {
  try {
    return await request<T>(path, "operator", { method, body, timeoutMs: WRITE_TIMEOUT_MS });
  } finally {
    refreshAll();
  }
}

interface RequestOptions {
  method?: string;
  body?: object;
  token?: string | undefined;
  timeoutMs?: number;
}

/** Sends a request with the session's token for `role`, and updates `connection` from the result. */
async function request<T>(path: string, role: Role, options: RequestOptions = {}): Promise<T> {
  try {
    const result = await fetchJson<T>(path, { ...options, token: session.get().tokens[role] });
    connection.set({ state: "up", lastGood: Date.now() });
    return result;
  } catch (error) {
    const { isOutage, status } = error as RequestError;
    if (isOutage) connection.set({ ...connection.get(), state: "down" });
    if (status === 401 && role === "read") connection.set({ ...connection.get(), state: "signed_out" });
    throw error;
  }
}

/** Sends one request, without using the session's tokens or updating `connection`. */
export async function fetchJson<T>(
  path: string,
  { method, body, token, timeoutMs = TIMEOUT_MS }: RequestOptions = {},
): Promise<T> {
  const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
  // Under the page's own `no-referrer`, some browsers would send `Origin: null`.
  const init = { method, headers, body: JSON.stringify(body), referrer: "", referrerPolicy: "same-origin" } as const;
  let status = 0;
  let result: unknown;
  try {
    const response = await fetch(`/api/v1${path}`, { ...init, signal: AbortSignal.timeout(timeoutMs) });
    result = await response.json();
    status = response.status;
  } catch {
    // A body that is not JSON came from a proxy, so it also counts as no response from the server.
  }
  if (status >= 200 && status < 300) return result as T;
  throw new RequestError(status, (result as Problem | undefined)?.detail ?? "The server did not respond");
}

export interface ListResponse<Item> {
  items: Item[];
  next_cursor: string | null;
  truncated?: true;
}

/** The API path of an ontology entity, or of a part of it such as `/lineage`. */
export function entityPath(id: string, part = ""): string {
  return `/ontology/entities/${encodeURIComponent(id)}${part}`;
}
