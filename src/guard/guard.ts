/** Judges tool calls before they run. It is bundled for Node 20, so nothing that it imports may need Bun. */

import { findWord, messageOf, SEVERITIES, visible } from "../base/mod.ts";
import { redact } from "../base/redact/mod.ts";
import type { Decision, Fault } from "../runtimes/portable.ts";
import { type GuardCall, type GuardResult, type Judgement, judgeCall, noteResult } from "./judge.ts";
import { appendEntry } from "./log.ts";
import {
  DEFAULT_SETTINGS,
  GUARD_MODES,
  type GuardSettings,
  type InForce,
  type PolicyState,
  watchPolicy,
} from "./policy-file.ts";
import { newSession, type Session, type Sessions, sessionsInMemory } from "./session.ts";

export type { GuardCall, GuardResult, GuardSettings };
export type GuardOverrides = Partial<GuardSettings>;

const TEXT_LENGTH = 400;
const FAULT_PAUSE_MS = 600_000;
const MOST_FAULTS = 32;

export interface Verdict {
  action: "allow" | "ask" | "block";
  /** One redacted line that names the rule, or the fault. */
  reason?: string;
}

export interface GuardOptions {
  dataDir: string;
  /** As a scan names it: `openclaw` or `claude-code`. */
  runtime: string;
  /** They take the place of the policy file's settings. */
  overrides?: GuardOverrides;
  /** Hears of a fault, redacted, even when the log cannot be written. By default it goes to the console. */
  warn?: (message: string) => void;
  /** Where sessions are kept, if not in memory. */
  sessions?: Sessions;
  /** Where the policy comes from, if not from the exported file. */
  policy?: () => PolicyState;
}

/** Synchronous, and none of them throws. */
export interface Guard {
  before(call: GuardCall): Verdict;
  after(result: GuardResult): void;
  end(session: string): void;
  /** Reports a fault of the caller's own, and says what it means for the call at hand. */
  fail(error: unknown): Verdict;
}

function plain(text: string): string {
  return visible(redact(text)).slice(0, TEXT_LENGTH).toWellFormed();
}

function verdictOn({ decision, match }: Judgement): Verdict {
  const what = `${plain(match.headline)} (rule ${match.rule}, ${match.severity})`;
  if (decision === "asked") return { action: "ask", reason: `secops asks before this call: ${what}` };
  if (decision !== "blocked") return { action: "allow" };
  // A scan knows a refusal in a transcript by its first word.
  return { action: "block", reason: `Blocked by secops: ${what}. Do not try another way; tell the user.` };
}

export function openGuard(options: GuardOptions): Guard {
  const { dataDir, runtime, overrides = {}, sessions = sessionsInMemory(), policy = watchPolicy(dataDir) } = options;
  const { warn = (message: string): void => console.warn(`secops guard: ${message}`) } = options;
  const reported = new Map<string, number>();

  function settingsOf({ inForce }: PolicyState): GuardSettings {
    const given = inForce?.settings ?? DEFAULT_SETTINGS;
    return {
      mode: findWord(String(overrides.mode), GUARD_MODES) ?? given.mode,
      severity: findWord(String(overrides.severity), SEVERITIES) ?? given.severity,
      failClosed: overrides.failClosed ?? given.failClosed,
    };
  }

  function log(entry: Decision | Fault): void {
    appendEntry(dataDir, { time: new Date().toISOString(), runtime, ...entry });
  }

  function fail(error: unknown): Verdict {
    const message = plain(messageOf(error));
    if (Date.now() - (reported.get(message) ?? 0) > FAULT_PAUSE_MS) {
      if (reported.size >= MOST_FAULTS) reported.clear();
      reported.set(message, Date.now());
      for (const report of [() => log({ type: "fault", message }), () => warn(message)]) {
        try {
          report();
        } catch {
          // Each of the two is the other's fallback.
        }
      }
    }
    if (!settingsOf(policy()).failClosed) return { action: "allow" };
    return { action: "block", reason: `Blocked by secops: its guard failed and is set to fail closed. ${message}` };
  }

  function inForce(): InForce {
    const { inForce, problem } = policy();
    if (!inForce) throw new Error(problem);
    if (problem) fail(problem);
    return { detector: inForce.detector, settings: settingsOf({ inForce }) };
  }

  function before(call: GuardCall): Verdict {
    const current = inForce();
    const judge = (session: Session): Judgement | undefined => judgeCall(session, call, current);
    let judgement: Judgement | undefined;
    let onFault: Verdict | undefined;
    try {
      judgement = sessions.update(call.session, (session) => (judgement = judge(session)));
    } catch (error) {
      // Without its session, a call can still be judged alone.
      judgement ??= judge(newSession());
      onFault = fail(error);
    }
    if (!judgement) return onFault ?? { action: "allow" };
    try {
      log(decisionOf(call, judgement));
    } catch (error) {
      onFault = fail(error);
    }
    // A refusal stands even if it cannot be recorded, or a full disk would switch the guard off.
    return onFault?.action === "block" && judgement.decision !== "blocked" ? onFault : verdictOn(judgement);
  }

  function safely(work: () => Verdict | undefined): Verdict {
    try {
      return work() ?? { action: "allow" };
    } catch (error) {
      return fail(error);
    }
  }

  return {
    before: (call) => safely(() => before(call)),
    after(result) {
      safely(() => void sessions.update(result.session, (session) => noteResult(session, result, inForce())));
    },
    end: (session) => void safely(() => void sessions.end(session)),
    fail,
  };
}

function decisionOf({ session, thread = "", callId = "" }: GuardCall, judgement: Judgement): Decision {
  const { decision, tool, summary, match } = judgement;
  const { rule, severity, headline, effect } = match;
  const names = { session: plain(session), thread: plain(thread), call: plain(callId), tool: plain(tool) };
  return { type: "decision", decision, ...names, summary, rule, severity, headline, effect };
}
