/** Puts a call, and then its result, through the same analyser and rules as a scan. */

import { homedir } from "node:os";
import { startSha256 } from "../base/hash/mod.ts";
import { atLeast, fieldsOf } from "../base/mod.ts";
import type { Match } from "../contracts/mod.ts";
import { analyse, withThreadMemory } from "../detection/analyser/mod.ts";
import { leadingMatch } from "../detection/engine/mod.ts";
import {
  type CallResult,
  callEvent,
  canonicalCall,
  codeModeScript,
  type GuardDecision,
  type Invocation,
  parseArguments,
  parseOpenClawResult,
  RUNTIME_PROFILES,
  type RuntimeContext,
  resultEvent,
  type SessionFolders,
  unwrapToolCall,
} from "../runtimes/guard-exports.ts";
import type { ActivePolicy } from "./policy-file.ts";
import { copyForTrial, copyThreadMemory, keepThreadMemory, type Session } from "./session.ts";

const MAX_PENDING_CALLS = 64;
const MAX_ID_LENGTH = 200;
const MAX_RESULT_DEPTH = 8;
const WRAPPER_TOOL = "tool_call";
const DECISION_BY_MODE = { observe: "observed", ask: "asked", block: "blocked" } as const;
const NO_ORIGIN = { session: { runtime: "", id: null, thread: "" }, time: 0, locator: "" };
const HOME = homedir();

export interface GuardCall {
  /** The session's ID as it appears in the transcript, so that a scan can match the decision to its call. */
  session: string;
  /** The sub-agent's ID, if it shares its parent's session ID. */
  thread?: string;
  callId?: string;
  tool: string;
  params: unknown;
  cwd?: string;
  /** The text of the runtime's settings files by path, used to check whether the call removes the guard's hook. */
  settingsFiles?: ReadonlyMap<string, string>;
}

export interface GuardResult extends Omit<GuardCall, "cwd"> {
  result: unknown;
  isError?: boolean;
}

export interface Judgement {
  decision: GuardDecision["decision"];
  tool: string;
  summary: string;
  match: Match;
}

function boundedCallId({ callId = "" }: Pick<GuardCall, "callId">): string {
  return callId.slice(0, MAX_ID_LENGTH);
}

/** The ID is untrusted, so only its hash is kept. */
function hashThread({ thread }: Pick<GuardCall, "thread">): string | undefined {
  return thread ? startSha256().update(thread).digest("base64") : undefined;
}

function hashInvocation(invocation: Invocation): string {
  return startSha256().update(canonicalCall(invocation)).digest("base64");
}

/**
 * Whether this call was already judged inside its `tool_call` wrapper, whose ID is part of its own. If so, the
 * session's entry for the wrapper now stands for this call.
 */
function wasJudgedAsWrapper(session: Session, invocation: Invocation, callId: string): boolean {
  const wrapper = session.judged.findLast((call) => call.wraps && callId.includes(`:${call.callId}:`));
  if (!wrapper || wrapper.blocked || wrapper.wraps !== hashInvocation(invocation)) return false;
  Object.assign(wrapper, { callId, wraps: undefined });
  return true;
}

/** Returns undefined for a call that matches no rule. */
export function judgeCall(
  session: Session,
  call: GuardCall,
  { detector, settings, context }: ActivePolicy & { context: RuntimeContext },
): Judgement | undefined {
  const callId = boundedCallId(call);
  const outer = { tool: call.tool, args: parseArguments(call.params) };
  const inner = outer.tool === WRAPPER_TOOL ? unwrapToolCall(outer.args) : undefined;
  const { tool, args } = inner ?? outer;
  // A script is not judged, because each call that it makes reaches the hook separately.
  if (codeModeScript({ tool, args }) !== undefined || wasJudgedAsWrapper(session, outer, callId)) return undefined;

  const folders: SessionFolders = { home: HOME };
  context.setWorkingFolder(folders, call.cwd);
  const id = String(++session.calls);
  const description = context.describeCall(tool, args);
  const event = callEvent(NO_ORIGIN, { key: id }, { tool, description, folders, counted: true });
  const { memory, progress } = copyForTrial(session);
  const thread = hashThread(call);
  const own = copyThreadMemory(session, thread);
  const { summary, effects } = withThreadMemory(memory, own, (memory) =>
    analyse(event, { profiles: RUNTIME_PROFILES, id, memory, settingsFiles: call.settingsFiles }),
  );
  const time = Date.now();
  const matches = detector
    .step(progress, { id, kind: "call", time, thread, readAt: time, effects, text: () => summary })
    .filter(({ suppressedBy }) => suppressedBy === undefined);
  const match = matches.length > 0 ? leadingMatch(matches) : undefined;
  const decision = match && atLeast(match.severity, settings.severity) ? DECISION_BY_MODE[settings.mode] : "allowed";

  // A call that the user is asked about may run, so it is remembered. But the user may refuse it, so it must not
  // advance a rule's count.
  if (decision === "asked") progress.counts = session.progress.counts;
  if (decision !== "blocked") {
    Object.assign(session, { memory, progress });
    keepThreadMemory(session, thread, own);
  }
  session.judged.push({ id, callId, blocked: decision === "blocked", wraps: inner && hashInvocation(inner) });
  if (session.judged.length > MAX_PENDING_CALLS) session.judged.shift();
  return match && { decision, tool, summary, match };
}

function collectStrings(value: unknown, depth: number): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null || depth > MAX_RESULT_DEPTH) return [];
  return Object.values(value).flatMap((item) => collectStrings(item, depth + 1));
}

function parseResult({ result, isError = false }: GuardResult): CallResult {
  const fields = fieldsOf(result);
  // Claude Code's results have a different shape for each tool, so collect all their strings.
  const shaped = Array.isArray(fields.content)
    ? fields
    : { content: collectStrings(result, 0).join("\n"), details: {} };
  const parsed = parseOpenClawResult(shaped, isError);
  // Treat a denial as a failure. The guard does not see the user's prompts, so it could not tell an attempt to bypass
  // the denial from something that the user asked for next.
  return parsed.outcome === "denied" ? { ...parsed, outcome: "failed" } : parsed;
}

/** Remembers the secrets and the planted instructions that the agent has now been shown. */
export function recordResult(session: Session, result: GuardResult, { detector }: ActivePolicy): void {
  const callId = boundedCallId(result);
  const index = session.judged.findLastIndex((call) => call.callId === callId);
  const [call] = index < 0 ? [] : session.judged.splice(index, 1);
  if (call ? call.blocked : result.tool === WRAPPER_TOOL) return;
  const id = String(++session.calls);
  const event = resultEvent(NO_ORIGIN, { key: id }, parseResult(result));
  const thread = hashThread(result);
  const own = copyThreadMemory(session, thread);
  const { effects } = withThreadMemory(session.memory, own, (memory) =>
    analyse(event, { profiles: RUNTIME_PROFILES, id, memory, callId: call?.id }),
  );
  keepThreadMemory(session, thread, own);
  const time = Date.now();
  detector.step(session.progress, { id, kind: "result", time, thread, readAt: time, effects });
}
