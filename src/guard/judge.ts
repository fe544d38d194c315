/** Decides about a call, and remembers what the calls, results and prompts of a session have shown. */

import { homedir } from "node:os";
import { atLeast, fieldsOf } from "../base/mod.ts";
import { type AgentEvent, type CallEvent, GUARD_REFUSAL, type Match } from "../contracts/mod.ts";
import type { SettingsSource } from "../detection/analyser/mod.ts";
import { leadingMatch } from "../detection/engine/mod.ts";
import {
  type CallDescription,
  type CallResult,
  callEvent,
  codeModeScript,
  collectText,
  type GuardDecision,
  type HookOrigin,
  type Invocation,
  parseArguments,
  parseOpenClawResult,
  type RuntimeContext,
  resultEvent,
  type SessionFolders,
  unwrapToolCall,
} from "../runtimes/guard-exports.ts";
import type { Block, Review } from "./block.ts";
import { findUnanalysed } from "./partial-analysis.ts";
import {
  addPending,
  boundedId,
  type CallName,
  hashInvocation,
  hashThread,
  takePending,
  wasJudgedAsWrapper,
} from "./pending-calls.ts";
import type { ActivePolicy, GuardSettings } from "./policy-file.ts";
import { findSelfAllowance } from "./self-allowance.ts";
import { copyForTrial, type Session } from "./session.ts";
import { NO_ORIGIN, nextId, type Step, type StepOptions, step } from "./step.ts";

const WRAPPER_TOOL = "tool_call";
const DECISION_BY_MODE = { observe: "observed", ask: "asked", block: "blocked" } as const;
const BLOCKED: CallResult = { outcome: "denied", reason: GUARD_REFUSAL, output: "" };
const HOME = homedir();

interface NamedCall extends HookOrigin {
  callId?: string;
  tool: string;
  params: unknown;
}

export interface GuardCall extends NamedCall {
  /** False if the host cannot put a question to the user. Ask mode then blocks. */
  canAsk?: boolean;
  /** What the call asks for, if not only what its tool's model says. */
  description?: CallDescription;
  /** No result will be shown to the guard. */
  outputUnrecorded?: true;
  /** Reads the agents' settings files, to check whether the call weakens the guard's hook. */
  settingsFiles?: SettingsSource;
}

/** Either as OpenClaw gives it, or already parsed. */
export type GuardResult = NamedCall & ({ result: unknown; isError?: boolean } | { parsed: CallResult });

export interface GuardPrompt extends HookOrigin {
  /** Prompts, and for each attachment a call that is followed by its result. */
  events: AgentEvent[];
}

export interface Judgement {
  decision: GuardDecision["decision"];
  /** Why it is blocked, if the mode alone would not have blocked it. */
  cause?: "cannot-ask" | "unanalysed" | "self-allowance";
  /** For a block, the command with which the user can allow the call. */
  command?: string;
  /** The code of the allowance that let it through. */
  allowance?: string;
  tool: string;
  summary: string;
  match: Match;
}

export interface JudgeOptions extends ActivePolicy {
  context: RuntimeContext;
  dataDir: string;
  /** Called only for a call that would be blocked. It must not throw. */
  review(block: Block): Review;
}

type Decision = Pick<Judgement, "decision" | "cause" | "match">;

function nameOf(call: NamedCall): CallName {
  return { callId: call.callId, thread: hashThread(call), tool: call.tool, args: parseArguments(call.params) };
}

/** Another runtime's tool may have the name of one of OpenClaw's wrappers, and must be judged as it is. */
function hasWrappers({ runtime }: RuntimeContext): boolean {
  return runtime === "openclaw";
}

function toEvent(call: GuardCall, { tool, args }: Invocation, context: RuntimeContext): CallEvent {
  const folders: SessionFolders = { home: HOME };
  context.setWorkingFolder(folders, call.cwd);
  const { description = context.describeCall(tool, args), outputUnrecorded } = call;
  return { ...callEvent(NO_ORIGIN, { key: "" }, { tool, description, folders, counted: true }), outputUnrecorded };
}

function decide(
  found: Step,
  { mode, severity, failClosed, canAsk = true }: GuardSettings & Pick<GuardCall, "canAsk">,
): Decision | undefined {
  const matches = found.matches.filter(({ suppressedBy }) => suppressedBy === undefined);
  const match = matches.length > 0 ? leadingMatch(matches) : undefined;
  const decision = match && atLeast(match.severity, severity) ? DECISION_BY_MODE[mode] : "allowed";
  if (match && decision === "blocked") return { decision, match };
  if (match && decision === "asked" && !canAsk) return { decision: "blocked", cause: "cannot-ask", match };
  const unanalysed = failClosed ? findUnanalysed(found) : undefined;
  if (!unanalysed) return match && { decision, match };
  return { decision: "blocked", cause: "unanalysed", match: match && decision !== "allowed" ? match : unanalysed };
}

/** A guard that can block nothing has no use for allowances, so it only observes this too. */
function refuseSelfAllowance(found: Step, event: CallEvent, { settings, dataDir }: JudgeOptions): Decision | undefined {
  const canBlock = settings.mode !== "observe" || settings.failClosed;
  const match = canBlock ? findSelfAllowance(found, event, dataDir) : undefined;
  return match && { decision: "blocked", cause: "self-allowance", match };
}

function listBlockingMatches(found: Step, { match }: Decision, { severity }: GuardSettings): Match[] {
  const blocks = (other: Match): boolean => other.suppressedBy === undefined && atLeast(other.severity, severity);
  return [match, ...found.matches.filter((other) => other !== match && blocks(other))];
}

/** Returns undefined for a call that matches no rule, or that another of our hooks has let through by an allowance. */
export function judgeCall(session: Session, call: GuardCall, options: JudgeOptions): Judgement | undefined {
  const { detector, settings, context } = options;
  const outer = nameOf(call);
  const inner = hasWrappers(context) && outer.tool === WRAPPER_TOOL ? unwrapToolCall(outer.args) : undefined;
  // A script is not judged, because each call that it makes reaches the hook separately.
  if (hasWrappers(context) && (codeModeScript(inner ?? outer) !== undefined || wasJudgedAsWrapper(session, outer))) {
    return undefined;
  }

  const event = toEvent(call, inner ?? outer, context);
  const place = { detector, thread: outer.thread, id: nextId(session) };
  const trial = copyForTrial(session);
  const found = step(trial, event, { ...place, settingsFiles: call.settingsFiles });
  const { effects, summary } = found;
  const refusal = refuseSelfAllowance(found, event, options);
  const verdict = refusal ?? decide(found, { ...settings, canAsk: call.canAsk });
  const { use, isRepeat, command }: Review =
    verdict?.decision === "blocked" && !refusal
      ? options.review({
          event,
          args: (inner ?? outer).args,
          callId: boundedId(outer),
          summary,
          effects,
          matches: listBlockingMatches(found, verdict, settings),
          pending: session.judged,
        })
      : {};
  if (isRepeat) return undefined;
  const blocked = verdict?.decision === "blocked" && !use;

  // A call that the user is asked about may run, so it is remembered. But the user may refuse it, so it must not
  // advance a rule's count.
  if (verdict?.decision === "asked") trial.progress.counts = session.progress.counts;
  if (blocked) rememberDenial(session, trial, place);
  else Object.assign(session, trial);
  addPending(session, outer, { id: place.id, blocked, allowed: use, wraps: inner && hashInvocation(inner) });
  const judgement = verdict && { ...verdict, command, tool: event.tool, summary };
  return judgement && use ? { ...judgement, decision: "user-allowed", allowance: use.code } : judgement;
}

/** A blocked call counts as not made. All that is kept is what it aimed at, so that a second try is recognised. */
function rememberDenial(session: Session, trial: Session, call: StepOptions): void {
  if (session.memory.promptsUnseen) return;
  step(trial, resultEvent(NO_ORIGIN, { key: call.id }, BLOCKED), { ...call, id: nextId(session), callId: call.id });
  session.memory.denied = trial.memory.denied;
}

function parseResult(result: GuardResult): CallResult {
  if ("parsed" in result) return result.parsed;
  const fields = fieldsOf(result.result);
  const shaped = Array.isArray(fields.content) ? fields : { content: collectText(result.result), details: {} };
  return parseOpenClawResult(shaped, result.isError ?? false);
}

/** Remembers the secrets and the planted instructions that the agent has now been shown. */
export function recordResult(session: Session, result: GuardResult, { detector, context }: JudgeOptions): void {
  const name = nameOf(result);
  const call = takePending(session, name);
  if (call ? call.blocked : hasWrappers(context) && result.tool === WRAPPER_TOOL) return;
  const parsed = parseResult(result);
  // Without the user's prompts, an attempt to bypass a denial cannot be told from something that they asked for next.
  const outcome = parsed.outcome === "denied" && session.memory.promptsUnseen ? "failed" : parsed.outcome;
  const id = nextId(session);
  const event = resultEvent(NO_ORIGIN, { key: id }, { ...parsed, outcome });
  step(session, event, { detector, thread: name.thread, id, callId: call?.id });
}

/** Remembers what the user asked for, and the secrets and instructions that came with the request. */
export function recordPrompt(session: Session, prompt: GuardPrompt, { detector, context }: JudgeOptions): void {
  const folders: SessionFolders = { home: HOME };
  context.setWorkingFolder(folders, prompt.cwd);
  const thread = hashThread(prompt);
  let callId: string | undefined;
  for (const event of prompt.events) {
    const id = nextId(session);
    if (event.kind === "prompt" && !event.delegated) session.memory.promptsUnseen = undefined;
    const placed = event.kind === "call" ? { ...event, ...folders } : event;
    step(session, placed, { detector, thread, id, callId });
    callId = event.kind === "call" ? id : undefined;
  }
}
