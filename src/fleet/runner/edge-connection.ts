/** One round of requests to the edge. It tracks what went wrong, and whether to keep sending. */

import { messageOf, type ProblemCode, ProblemError, SecopsError } from "../../base/mod.ts";
import { cleanText, MASK } from "../../base/redact/mod.ts";
import { type Client, createClient, failureOf, RetryLaterError } from "../../client/mod.ts";
import type { Heartbeat } from "../../contracts/mod.ts";
import { activeBackoff, clearBackoff, extendBackoff } from "./backoff.ts";
import type { RunnerContext } from "./context.ts";
import { switchDestination } from "./destination.ts";

const CONTROL_TIMEOUT_MS = 10_000;
const SYNC_TIMEOUT_MS = 30_000;
const MAX_REASON_LENGTH = 500;

const ADVICE: Partial<Record<ProblemCode, (runner: RunnerContext) => string>> = {
  unauthenticated: () => "SECOPS_EDGE_TOKEN must be one of the bridge tokens of the edge",
  wrong_token: ({ name }) =>
    `This runner is "${name}". SECOPS_EDGE_TOKEN must be a bridge token, written LABEL:TOKEN if the edge lists it ` +
    "with a label, and SECOPS_RUNNER_NAME must be unset or the same as the label",
  workspace_out_of_scope: ({ workspace }) => `Set SECOPS_WORKSPACE, now "${workspace}", to the edge's workspace`,
  not_found: () => "Check SECOPS_EDGE_URL",
};

function adviceFor(error: ProblemError, runner: RunnerContext): string | undefined {
  if (isForeignRecordError(error)) return undefined;
  if (findForbiddenPath(error) !== "/asset") return ADVICE[error.code]?.(runner);
  return `If this machine had another name, an operator can run: secops commands rename OLD ${runner.name} --edge`;
}

export class EdgeConnection {
  readonly client: Client;
  /** Why the first failed request of this round failed. */
  problem: string | undefined;
  /**
   * False during a backoff, without a token, and after a timeout or a `Retry-After`. No more requests are sent then.
   */
  isOpen: boolean;
  /** False if this round need not ask the edge for commands. */
  shouldClaim = true;
  /** The last heartbeat of this round, if the edge accepted it and found nothing missing. */
  lastHeartbeat: Heartbeat | undefined;
  readonly #runner: RunnerContext;
  readonly #wasSkipped: boolean;
  #retryAfterMs = 0;

  private constructor(runner: RunnerContext, url: string, force: boolean) {
    const token = runner.edge?.token;
    const timeoutMs = runner.timeoutMs ?? SYNC_TIMEOUT_MS;
    this.client = createClient({ url, tokens: { bridge: token }, timeoutMs, fetch: this.#fetch });
    this.#runner = runner;
    switchDestination(runner);
    this.problem = force ? undefined : activeBackoff(runner.store)?.reason;
    if (!token) this.problem = "SECOPS_EDGE_URL is set, but SECOPS_EDGE_TOKEN is missing";
    this.#wasSkipped = this.problem !== undefined;
    this.isOpen = !this.#wasSkipped;
  }

  /** Returns undefined if no edge is configured. With `force`, the backoff is ignored. */
  static create(runner: RunnerContext, { force = false } = {}): EdgeConnection | undefined {
    return runner.edge && new EdgeConnection(runner, runner.edge.url, force);
  }

  /** Makes a request if the connection is open. A failure is recorded instead of thrown. */
  async tryRequest<T>(request: (client: Client) => Promise<T>): Promise<T | undefined> {
    if (!this.isOpen) return undefined;
    try {
      return await request(this.client);
    } catch (error) {
      this.recordFailure(error);
      return undefined;
    }
  }

  /** Records that a request failed, and returns the reason. Rethrows an error that the edge did not cause. */
  recordFailure(error: unknown): string {
    this.#runner.signal.throwIfAborted();
    if (!(error instanceof SecopsError)) throw error;
    if (error instanceof RetryLaterError) this.#retryAfterMs = error.seconds * 1000;
    if (isTimeout(error) || this.#retryAfterMs > 0) this.isOpen = false;
    const reason = this.describeError(error);
    this.problem ??= reason;
    return reason;
  }

  /** Describes the error in text that is safe to show and to store, whatever the server put in its response. */
  describeError(error: unknown): string {
    const message = messageOf(error).replaceAll(this.#runner.edge?.token ?? MASK, MASK);
    const text = cleanText(message, MAX_REASON_LENGTH).replace(/\.$/, "");
    if (!(error instanceof ProblemError) || error instanceof RetryLaterError) return text;
    return [`The edge answered ${error.code}: ${text}`, adviceFor(error, this.#runner)].filter(Boolean).join(". ");
  }

  /** Ends the round. A failure extends the backoff, and a round without one clears it. */
  updateBackoff(): void {
    if (this.#wasSkipped) return;
    if (this.problem) extendBackoff(this.#runner.store, { reason: this.problem, retryAfterMs: this.#retryAfterMs });
    else clearBackoff(this.#runner.store);
  }

  /** Adds the runner's own abort signal, and a shorter timeout for every request but a sync. */
  readonly #fetch = async (url: string, init: RequestInit): Promise<Response> => {
    const shortTimeout = url.endsWith("/sync") ? undefined : AbortSignal.timeout(CONTROL_TIMEOUT_MS);
    const signal = AbortSignal.any([this.#runner.signal, init.signal, shortTimeout].filter((one) => one != null));
    return await fetch(url, { ...init, signal });
  };
}

export function isTimeout(error: unknown): boolean {
  return error instanceof SecopsError && error.cause instanceof Error && error.cause.name === "TimeoutError";
}

export function isPermanentRejection(error: unknown): boolean {
  return failureOf(error).kind === "refused";
}

/** Whether the token was rejected because of a record in the batch, rather than because of the batch's sender. */
export function isForeignRecordError(error: unknown): boolean {
  return /^\/\w+\/\d+\//.test(findForbiddenPath(error) ?? "");
}

/** The first path in the request's body that the edge says belongs to another machine. */
function findForbiddenPath(error: unknown): string | undefined {
  return error instanceof ProblemError && error.code === "wrong_token" ? error.errors?.[0]?.path : undefined;
}
