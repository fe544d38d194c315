import type { Role } from "../../../api/mod.ts";
import type { Problem } from "../../../contracts/mod.ts";
import { session } from "./session.ts";
import { signal } from "./signal.ts";

const TIMEOUT_MS = 10_000;
/** An action may run for as long as its sandbox is given. */
const WRITE_TIMEOUT_MS = 600_000;

export class RequestError extends Error {
  override name = "RequestError";

  /** `status` is 0 when nothing answered. */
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

/** Whether the server answered last time, and when it last did. */
export const connection = signal<{ state: "up" | "down" | "signed_out"; lastGood?: number }>({ state: "up" });

/** Counts the writes, after each of which every view reads again. */
export const writes = signal(0);

/** `path` is under `/api/v1`. */
export function read<T>(path: string): Promise<T> {
  return request<T>(path, /\/risk(?:\?|$)/.test(path) ? "intelligence" : "read", { timeoutMs: TIMEOUT_MS });
}

export async function write<T>(method: "POST" | "PATCH", path: string, body: object = {}): Promise<T> {
  try {
    return await request<T>(path, "operator", { method, body: JSON.stringify(body), timeoutMs: WRITE_TIMEOUT_MS });
  } finally {
    writes.set(writes.get() + 1);
  }
}

async function request<T>(path: string, role: Role, options: RequestInit & { timeoutMs: number }): Promise<T> {
  const token = session.get().tokens[role];
  const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
  const { timeoutMs, ...init } = options;
  let status = 0;
  let answer: unknown;
  try {
    const response = await fetch(`/api/v1${path}`, { ...init, headers, signal: AbortSignal.timeout(timeoutMs) });
    answer = await response.json();
    status = response.status;
  } catch {
    // What is not JSON came from a proxy, so the server did not answer either way.
  }
  if (status >= 200 && status < 300) {
    connection.set({ state: "up", lastGood: Date.now() });
    return answer as T;
  }
  const error = new RequestError(status, (answer as Problem | undefined)?.detail ?? "The server did not answer");
  if (error.isOutage) connection.set({ ...connection.get(), state: "down" });
  if (status === 401 && role === "read") connection.set({ ...connection.get(), state: "signed_out" });
  throw error;
}
