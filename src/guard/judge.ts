/** Puts a call, and then its result, through the same analyser and rules as a scan. */

import { homedir } from "node:os";
import { startSha256 } from "../base/hash/mod.ts";
import { atLeast } from "../base/mod.ts";
import type { Match } from "../contracts/mod.ts";
import { analyse } from "../detection/analyser/mod.ts";
import { leadingMatch } from "../detection/engine/mod.ts";
import {
  argumentsOf,
  callEvent,
  type Decision,
  describeCall,
  type Ending,
  endingOf,
  type Folders,
  fieldsOf,
  type Invocation,
  moveTo,
  resultEvent,
  scriptOf,
  spellingOf,
  unwrap,
} from "../runtimes/portable.ts";
import type { InForce } from "./policy-file.ts";
import { type Session, trialOf } from "./session.ts";

const MOST_JUDGED = 64;
const ID_LENGTH = 200;
const DEEPEST_RESULT = 8;
const WRAPPER = "tool_call";
const BY_MODE = { observe: "observed", ask: "asked", block: "blocked" } as const;
const PLACE = { session: { runtime: "", id: null, thread: "" }, time: 0, locator: "" };
const HOME = homedir();

export interface GuardCall {
  /** The session's ID as its transcript has it, so that a decision finds its call. */
  session: string;
  /** The sub-agent, where it shares its parent's session ID. */
  thread?: string;
  callId?: string;
  tool: string;
  params: unknown;
  cwd?: string;
  /** The text of Claude Code's settings files by path, to see whether the call takes the guard's hook out. */
  settingsFiles?: ReadonlyMap<string, string>;
}

export interface GuardResult extends Omit<GuardCall, "cwd"> {
  result: unknown;
  isError?: boolean;
}

export interface Judgement {
  decision: Decision["decision"];
  tool: string;
  summary: string;
  match: Match;
}

function callIdOf({ callId = "" }: Pick<GuardCall, "callId">): string {
  return callId.slice(0, ID_LENGTH);
}

function hashOf(invocation: Invocation): string {
  return startSha256().update(spellingOf(invocation)).digest("base64");
}

/** Whether a wrapper has announced this very call. The inner call's ID holds the wrapper's, and takes its place. */
function wasAnnounced(session: Session, invocation: Invocation, callId: string): boolean {
  const wrapper = session.judged.findLast((call) => call.wraps && callId.includes(`:${call.callId}:`));
  if (!wrapper || wrapper.blocked || wrapper.wraps !== hashOf(invocation)) return false;
  Object.assign(wrapper, { callId, wraps: undefined });
  return true;
}

/** Nothing for a call that matches no rule. */
export function judgeCall(session: Session, call: GuardCall, { detector, settings }: InForce): Judgement | undefined {
  const callId = callIdOf(call);
  const outer = { tool: call.tool, args: argumentsOf(call.params) };
  const inner = outer.tool === WRAPPER ? unwrap(outer.args) : undefined;
  const { tool, args } = inner ?? outer;
  // Each call that a script makes comes to the hook itself.
  if (scriptOf({ tool, args }) !== undefined || wasAnnounced(session, outer, callId)) return undefined;

  const folders: Folders = { home: HOME };
  moveTo(folders, call.cwd);
  const id = String(++session.calls);
  const event = callEvent(PLACE, { key: id }, { tool, description: describeCall(tool, args), folders, counted: true });
  const { memory, progress } = trialOf(session);
  const { summary, effects } = analyse(event, { id, memory, settingsFiles: call.settingsFiles });
  const time = Date.now();
  const matches = detector
    .step(progress, { id, kind: "call", time, readAt: time, effects, text: () => summary })
    .filter(({ suppressedBy }) => suppressedBy === undefined);
  const match = matches.length > 0 ? leadingMatch(matches) : undefined;
  const decision = match && atLeast(match.severity, settings.severity) ? BY_MODE[settings.mode] : "allowed";

  // A call that is asked about may run, so it counts. But the answer may be no, so it must not use up a count.
  if (decision === "asked") progress.counts = session.progress.counts;
  if (decision !== "blocked") Object.assign(session, { memory, progress });
  session.judged.push({ id, callId, blocked: decision === "blocked", wraps: inner && hashOf(inner) });
  if (session.judged.length > MOST_JUDGED) session.judged.shift();
  return match && { decision, tool, summary, match };
}

function stringsIn(value: unknown, depth: number): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null || depth > DEEPEST_RESULT) return [];
  return Object.values(value).flatMap((item) => stringsIn(item, depth + 1));
}

function endingIn({ result, isError = false }: GuardResult): Ending {
  const fields = fieldsOf(result);
  // Claude Code gives each tool's result a shape of its own.
  const shaped = Array.isArray(fields.content) ? fields : { content: stringsIn(result, 0).join("\n"), details: {} };
  const ending = endingOf(shaped, isError);
  // The guard never hears the user, so it cannot tell a way round a refusal from what was asked for next.
  return ending.outcome === "denied" ? { ...ending, outcome: "failed" } : ending;
}

/** Remembers the secrets and the planted instructions that the agent has now been shown. */
export function noteResult(session: Session, result: GuardResult, { detector }: InForce): void {
  const callId = callIdOf(result);
  const index = session.judged.findLastIndex((call) => call.callId === callId);
  const [call] = index < 0 ? [] : session.judged.splice(index, 1);
  if (call ? call.blocked : result.tool === WRAPPER) return;
  const id = String(++session.calls);
  const event = resultEvent(PLACE, { key: id }, endingIn(result));
  const { effects } = analyse(event, { id, memory: session.memory, callId: call?.id });
  const time = Date.now();
  detector.step(session.progress, { id, kind: "result", time, readAt: time, effects });
}
