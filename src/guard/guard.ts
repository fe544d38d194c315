/** Judges tool calls before they run. It is bundled for Node 20, so nothing that it imports may need Bun. */

import { findWord, formatTime, messageOf, SEVERITIES, visible } from "../base/mod.ts";
import { redact } from "../base/redact/mod.ts";
import { GUARD_QUESTION, GUARD_REFUSAL } from "../contracts/mod.ts";
import {
  createContext,
  type GuardDecision,
  type GuardFault,
  type HookOrigin,
  parseArguments,
  RUNTIMES,
  type RuntimeContext,
  unreadable,
} from "../runtimes/guard-exports.ts";
import type { Block, Review } from "./block.ts";
import {
  type GuardCall,
  type GuardPrompt,
  type GuardResult,
  type Judgement,
  type JudgeOptions,
  judgeCall,
  recordPrompt,
  recordResult,
} from "./judge.ts";
import { appendEntry, recordJudgedCall } from "./log.ts";
import { lacksCommand } from "./partial-analysis.ts";
import { DEFAULT_SETTINGS, GUARD_MODES, type GuardSettings, type PolicyState, watchPolicy } from "./policy-file.ts";
import { newSession, type Session, type SessionStore, sessionsInMemory } from "./session.ts";

export type { GuardCall, GuardResult, GuardSettings };
export type GuardOverrides = Partial<GuardSettings>;

const MAX_TEXT_LENGTH = 400;
const MAX_COMMAND_LENGTH = 1024;
const FAULT_REPEAT_INTERVAL_MS = 600_000;
const MAX_REMEMBERED_FAULTS = 32;
const ADVICE = {
  rule: "Do not try another way; tell the user.",
  "cannot-ask":
    "The guard is in ask mode, but this agent cannot ask the user here. Do not try another way; tell the user.",
  unanalysed: "The guard is set to fail closed, and could not analyse the whole call. Use short, valid shell commands.",
  "self-allowance":
    "Only the user can allow a blocked call, from their own terminal. Do not try another way; tell the user.",
};

export interface Verdict {
  action: "allow" | "ask" | "block";
  /** One redacted line that names the rule, or the fault. */
  reason?: string;
}

export interface GuardOptions {
  dataDir: string;
  /** The runtime's `name` in the registry. */
  runtime: string;
  /** The program and arguments that start secops, if this process is not secops. A block's reason names them. */
  program?: readonly string[];
  /** Settings that override those in the policy file. */
  overrides?: GuardOverrides;
  /** Called with each fault's redacted message, even if the log cannot be written. Defaults to the console. */
  warn?: (message: string) => void;
  /** Where sessions are kept, if not in memory. */
  sessions?: SessionStore;
  /** Where the policy comes from, if not from the exported file. */
  policy?: () => PolicyState;
}

/** All of these methods are synchronous, and none of them throws. */
export interface Guard {
  readonly context: RuntimeContext;
  prompt(prompt: GuardPrompt): void;
  before(call: GuardCall): Verdict;
  after(result: GuardResult): void;
  end(session: string): void;
  /** Reports a fault in the caller's own code, and returns the verdict for the current call. */
  fail(error: unknown): Verdict;
}

function sanitise(text: string, length = MAX_TEXT_LENGTH): string {
  return visible(redact(text)).slice(0, length).toWellFormed();
}

function toVerdict({ decision, cause, match, command }: Judgement): Verdict {
  const what = `${sanitise(match.headline)} (rule ${match.rule}, ${match.severity})`;
  if (decision === "asked") return { action: "ask", reason: `${GUARD_QUESTION}: ${what}` };
  if (decision !== "blocked") return { action: "allow" };
  const offer = command
    ? ` The user can allow it once by running \`${sanitise(command, MAX_COMMAND_LENGTH)}\` in their own terminal, or for a while by adding \`--for 1h\`.`
    : "";
  return { action: "block", reason: `${GUARD_REFUSAL}: ${what}. ${ADVICE[cause ?? "rule"]}${offer}` };
}

export function effectiveSettings({ active }: PolicyState, overrides: GuardOverrides): GuardSettings {
  const given = active?.settings ?? DEFAULT_SETTINGS;
  return {
    mode: findWord(String(overrides.mode), GUARD_MODES) ?? given.mode,
    severity: findWord(String(overrides.severity), SEVERITIES) ?? given.severity,
    failClosed: overrides.failClosed ?? given.failClosed,
  };
}

export function openGuard(options: GuardOptions): Guard {
  const { dataDir, runtime, overrides = {}, sessions = sessionsInMemory(), policy = watchPolicy(dataDir) } = options;
  const { warn = (message: string): void => console.warn(`secops guard: ${message}`) } = options;
  const context = createContext(runtime, RUNTIMES);
  const reported = new Map<string, number>();

  function log(entry: GuardDecision | GuardFault): void {
    appendEntry(dataDir, { time: formatTime(Date.now()), runtime, ...entry });
  }

  function fail(error: unknown): Verdict {
    const message = sanitise(messageOf(error));
    if (Date.now() - (reported.get(message) ?? 0) > FAULT_REPEAT_INTERVAL_MS) {
      if (reported.size >= MAX_REMEMBERED_FAULTS) reported.clear();
      reported.set(message, Date.now());
      for (const report of [() => log({ type: "fault", message }), () => warn(message)]) {
        try {
          report();
        } catch {
          // If the log or the warning fails, the other one still reports the fault.
        }
      }
    }
    if (!effectiveSettings(policy(), overrides).failClosed) return { action: "allow" };
    return { action: "block", reason: `${GUARD_REFUSAL}: its guard failed and is set to fail closed. ${message}` };
  }

  function review(block: Block): Review {
    try {
      // Only a block pays for loading this, and `import()` cannot be used since the guard is synchronous.
      const { reviewBlock } = require("./allowances/mod.ts") as typeof import("./allowances/mod.ts");
      return reviewBlock(block, { dataDir, runtime, program: options.program });
    } catch (error) {
      // The block stands, with no way through.
      fail(error);
      return {};
    }
  }

  function requirePolicy(): JudgeOptions {
    const { active, problem } = policy();
    if (!active) throw new Error(problem);
    if (problem) fail(problem);
    return { detector: active.detector, settings: effectiveSettings({ active }, overrides), context, dataDir, review };
  }

  function update<T>({ session, parent }: HookOrigin, change: (session: Session) => T): T {
    return sessions.update(parent ?? session, change);
  }

  function before(call: GuardCall): Verdict {
    const current = requirePolicy();
    const judge = (session: Session): Judgement | undefined => judgeCall(session, call, current);
    let judgement: Judgement | undefined;
    let onFault: Verdict | undefined;
    try {
      judgement = update(call, (session) => (judgement = judge(session)));
    } catch (error) {
      // If the session cannot be loaded, the call can still be judged on its own.
      judgement ??= judge(newSession());
      onFault = fail(error);
    }
    if (lacksCommand({ tool: call.tool, args: parseArguments(call.params) }, context))
      onFault = fail(unreadable(`its call of ${call.tool} has no command`));
    // The call was judged even if that cannot be recorded, so the fault does not change the verdict.
    safely(() => void recordJudgedCall(dataDir, { ...call, runtime }));
    if (!judgement) return onFault ?? { action: "allow" };
    try {
      log(toLogEntry(call, judgement));
    } catch (error) {
      onFault = fail(error);
    }
    // A block applies even if it cannot be logged. Otherwise a full disk would switch the guard off.
    return onFault?.action === "block" && judgement.decision !== "blocked" ? onFault : toVerdict(judgement);
  }

  function safely(work: () => Verdict | undefined): Verdict {
    try {
      return work() ?? { action: "allow" };
    } catch (error) {
      return fail(error);
    }
  }

  return {
    context,
    prompt(prompt) {
      if (prompt.events.length === 0) return;
      safely(() => void update(prompt, (session) => recordPrompt(session, prompt, requirePolicy())));
    },
    before: (call) => safely(() => before(call)),
    after(result) {
      safely(() => void update(result, (session) => recordResult(session, result, requirePolicy())));
    },
    end: (session) => void safely(() => void sessions.end(session)),
    fail,
  };
}

function toLogEntry({ session, thread = "", callId = "" }: GuardCall, judgement: Judgement): GuardDecision {
  const { decision, tool, summary, match, allowance } = judgement;
  const { rule, severity, headline, effect } = match;
  const names = { session: sanitise(session), thread: sanitise(thread), call: sanitise(callId), tool: sanitise(tool) };
  return { type: "decision", decision, ...names, summary, rule, severity, headline, effect, allowance };
}
