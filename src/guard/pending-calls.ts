/** Pairs each result with the call that was judged before it. */

import { startSha256 } from "../base/hash/mod.ts";
import { canonicalCall, type Invocation } from "../runtimes/guard-exports.ts";
import type { JudgedCall, Session } from "./session.ts";

const MAX_PENDING_CALLS = 64;
const MAX_ID_LENGTH = 200;

/** A call as its host names it. Some hosts give no ID. */
export interface CallName extends Invocation {
  callId?: string;
  /** From `hashThread`. */
  thread?: string;
}

function hash(text: string): string {
  return startSha256().update(text).digest("base64");
}

/** The ID is untrusted, so only its hash is kept. */
export function hashThread({
  session,
  thread,
  parent,
}: {
  session: string;
  thread?: string;
  parent?: string;
}): string | undefined {
  const name = parent === undefined ? thread : session;
  return name ? hash(name) : undefined;
}

export function hashInvocation(invocation: Invocation): string {
  return hash(canonicalCall(invocation));
}

export function boundedId({ callId = "" }: CallName): string {
  return callId.slice(0, MAX_ID_LENGTH);
}

function signatureOf(call: CallName): NonNullable<JudgedCall["signature"]> {
  return { tool: hash(`${call.thread} ${call.tool}`), args: hashInvocation(call) };
}

export function addPending(session: Session, call: CallName, entry: Omit<JudgedCall, "callId">): void {
  const callId = boundedId(call);
  session.judged.push({ ...entry, callId, signature: callId === "" ? signatureOf(call) : undefined });
  if (session.judged.length > MAX_PENDING_CALLS) session.judged.shift();
}

export function takePending({ judged }: Session, call: CallName): JudgedCall | undefined {
  const callId = boundedId(call);
  const index = callId === "" ? findUnnamed(judged, call) : judged.findLastIndex((entry) => entry.callId === callId);
  return index < 0 ? undefined : judged.splice(index, 1)[0];
}

/** The same call, or else the latest of its tool that could run, since the user or another hook may change arguments. */
function findUnnamed(judged: readonly JudgedCall[], call: CallName): number {
  const { tool, args } = signatureOf(call);
  const same = judged.findLastIndex(({ signature }) => signature?.tool === tool && signature.args === args);
  if (same >= 0) return same;
  return judged.findLastIndex(
    ({ callId, blocked, signature }) => callId === "" && !blocked && (signature?.tool ?? tool) === tool,
  );
}

/**
 * Whether this call was already judged inside its `tool_call` wrapper, whose ID is part of its own. If so, the
 * session's entry for the wrapper now stands for this call.
 */
export function wasJudgedAsWrapper(session: Session, call: CallName): boolean {
  const callId = boundedId(call);
  const wrapper = session.judged.findLast((entry) => entry.wraps && callId.includes(`:${entry.callId}:`));
  if (!wrapper || wrapper.blocked || wrapper.wraps !== hashInvocation(call)) return false;
  Object.assign(wrapper, { callId, wraps: undefined });
  return true;
}
