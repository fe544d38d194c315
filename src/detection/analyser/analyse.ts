/** Analyses one event of a session, and redacts the result. */

import { CUT_MARK, LIMITS, shellQuote } from "../../base/mod.ts";
import {
  type Action,
  type AgentEvent,
  ATTACHMENT_TOOL,
  type CallEvent,
  type KnownEffect,
  type KnownOrigin,
  type RecordEvent,
} from "../../contracts/mod.ts";
import { judgeAdministration, noteWhatWasSaid } from "./administration/judge.ts";
import { watchConnections } from "./data-loss/connection.ts";
import { watchReportedLosses } from "./data-loss/reported-losses.ts";
import { markProtected, rememberLimits } from "./data-loss/user-limits.ts";
import { dedupeEffects } from "./dedupe-effects.ts";
import { DISPATCHER } from "./dispatch.ts";
import { findObeyedOrder } from "./hijack/judge.ts";
import { findContentSource } from "./hijack/sources.ts";
import { getLookupTables } from "./lookup-tables.ts";
import { absolutePath, UNKNOWN_HOME } from "./paths/resolve.ts";
import type { RuntimeProfile } from "./runtime-profile.ts";
import { alsoMasking, createScrubber, scrubEffect, scrubFound, scrubOrigin, scrubWatch } from "./scrub.ts";
import { revealRandomNames } from "./session/hashed-names.ts";
import type { Memory } from "./session/memory.ts";
import { analysePrompt, closeCall, openCall } from "./session/results.ts";
import { findRetries } from "./session/retries.ts";
import { resolveTypedInput } from "./session/typed-input.ts";
import { findTypedPasswords } from "./session/typed-passwords.ts";
import { rememberUnseen } from "./session/unseen-secrets.ts";
import { updateMemory } from "./session/update-memory.ts";
import { type AnalysisState, emitOpaque, newScope, type Scope } from "./state.ts";
import { analyseAction } from "./tool-actions.ts";
import { originsOf, stripTaint } from "./value-taint.ts";
import { withBudget } from "./work-budget.ts";

/** Raise this when the same event would now have different effects. Stored transcripts are then read again. */
export const ANALYSER_VERSION = 6;

/** About one unit for each command. This limits the worst input to a fraction of a second. */
export const EVENT_BUDGET = 20_000;
const NAMES_LENGTH = 64 * 1024;
const LONG_COMMAND = 64 * 1024;
const TAIL_LENGTH = 4096;
const TAIL_STATEMENTS = 8;
const PROMPT_LENGTH = 500;
const REASON_LENGTH = 200;
const PASSAGE_LENGTH = 900;

export interface AnalysisContext {
  /** The event's stored ID, by which later events refer to it. */
  id: string;
  /** The session's memory. The analysis updates it. */
  memory: Memory;
  /** For a result, the stored ID of its call. */
  callId?: string;
  /** What is known about the agent runtimes. Pass the same array for every event: it is compiled once. */
  profiles: readonly RuntimeProfile[];
  /** Reads the settings files that hold hooks. Only the guard has it. */
  settingsFiles?: AnalysisState["settingsFiles"];
  /** Values in the event that other sessions showed to be secrets. They are masked too. */
  knownSecrets?: readonly string[];
  /** Is given what a call types into fields that take a secret. */
  onTypedPasswords?(values: readonly string[]): void;
}

/** All of its text is redacted and limited in length, so it can be stored. */
export interface Analysis {
  summary: string;
  reason: string | null;
  effects: KnownEffect[];
}

/** The origin of one value that the agent saw in a secret file. It counts as a single secret, not as the whole file. */
function asSeenValue(origin: KnownOrigin, id: string): KnownOrigin {
  const classes = origin.class.filter((name) => name !== "file" && name !== "environment");
  return { ...origin, class: [...classes, "seen"], via: [...(origin.via ?? []), id] };
}

/** Raw text in an action that is not part of the event's own text, and may also hold secrets. */
function extraRawText(action: Action): string[] {
  if (action.type === "shell" && action.env)
    return Object.entries(action.env).map(([name, value]) => `${name}=${shellQuote(value)}`);
  return action.type === "write" && action.content ? [action.content] : [];
}

/**
 * An attacker who uses up the budget with padding puts the real command after it. So when a command could not be
 * finished, its last statements are analysed separately.
 */
function analyseTail(scope: Scope, actions: readonly Action[]): void {
  const last = actions.at(-1);
  if (last?.type !== "shell") return;
  for (const command of last.command
    .slice(-TAIL_LENGTH)
    .split(/[;\n]|&&/)
    .slice(-TAIL_STATEMENTS)) {
    withBudget(scope.state, EVENT_BUDGET / 64, () =>
      analyseAction(newScope(scope.state, scope.cwd), { type: "shell", command }),
    );
  }
}

export function newAnalysisState(
  event: Pick<CallEvent, "text" | "actions">,
  { memory, profiles, settingsFiles }: Omit<AnalysisContext, "id">,
  home: string,
): AnalysisState {
  return {
    dispatcher: DISPATCHER,
    tables: getLookupTables(profiles),
    memory,
    settingsFiles,
    drafts: { files: new Map(), values: new Map(), scripts: [], count: 0 },
    home,
    project: "",
    effects: [],
    watches: [],
    taint: [],
    files: new Map(),
    earlierFiles: revealRandomNames(memory, event.text.slice(0, NAMES_LENGTH)),
    extraSecrets: event.actions.flatMap((action) => findTypedPasswords(memory, action)),
    runningScripts: [],
    workBudget: 0,
  };
}

function analyseActions(event: CallEvent | RecordEvent, context: AnalysisContext): Analysis {
  const { id, memory } = context;
  const call = event.kind === "call" ? event : undefined;
  const home = call?.home ?? UNKNOWN_HOME;
  const state = newAnalysisState(event, context, home);
  context.onTypedPasswords?.(state.extraSecrets);
  const scope = newScope(state, `${home}/project`);
  state.project = absolutePath(scope, call?.cwd ?? ".");
  scope.cwd = call?.cwd === undefined ? (memory.cwd ?? state.project) : state.project;

  let output = "";
  const finished = withBudget(state, EVENT_BUDGET, () => {
    for (const action of event.actions) output += analyseAction(scope, action);
  });
  // The end of a command that is too long to parse may seem to be inside a quotation.
  const isTooLong = event.text.length > LONG_COMMAND && state.effects.some((effect) => effect.class?.includes("limit"));
  if (!finished || isTooLong) analyseTail(scope, event.actions);
  if (event.text.includes(CUT_MARK))
    emitOpaque({ scope, program: "" }, "limit", "a call that is too large to read whole");

  const raw = [event.text].concat(...event.actions.map(extraRawText));
  const scrub = alsoMasking(createScrubber(memory, raw, state.extraSecrets), context.knownSecrets);
  const effects = dedupeEffects(state.effects).map((effect) => scrubEffect(state, scrub, effect));
  if (call) {
    markProtected(memory, effects);
    judgeAdministration(memory, effects);
    effects.push(...findRetries(memory, event.text, effects));
    const obeyed = findObeyedOrder(memory, call, effects);
    if (obeyed) effects.push(scrubEffect(state, scrub, obeyed));
    const secret = originsOf(state, output).find((origin) => origin.class.includes("secret"));
    if (event.exported && (secret || event.withheld)) memory.unseenSecrets = "certain";
    const reveals = secret && scrubOrigin(state, scrub, asSeenValue(secret, id));
    if (reveals && call.outputUnrecorded) rememberUnseen(memory, reveals);
    watchConnections(scope, secret?.target);
    watchReportedLosses(state, event.text, event.actions[0]?.type === "tool");
    openCall(memory, {
      id,
      text: event.text,
      effects,
      reveals,
      content: findContentSource(call, effects),
      watches: state.watches.map((watch) => scrubWatch(state, scrub, watch)),
      isAttachment: call.tool === ATTACHMENT_TOOL && !call.counted,
    });
    updateMemory(scope, scrub, id);
    // If the runtime does not record a call's working folder, the next call starts where this one ended.
    if (call.cwd === undefined) memory.cwd = scrub(stripTaint(scope.cwd), 1024);
  }
  return { summary: scrub(event.text, LIMITS.summaryLength), reason: null, effects };
}

/** A result may hold many orders. Only one that is obeyed is shown, in the evidence of its finding. */
function isOrder(effect: KnownEffect): boolean {
  return effect.class?.includes("order") ?? false;
}

/** Whether its value is the result's own words. Other effects have the analyser's, such as "A database". */
function isQuoted(effect: KnownEffect): boolean {
  return effect.kind === "content" && !isOrder(effect);
}

/**
 * Works out what an event does, from its raw text. Call it for each event of a session in transcript order.
 * It does not throw: what cannot be worked out becomes an `opaque` effect.
 */
export function analyse(event: AgentEvent, context: AnalysisContext): Analysis {
  const { memory } = context;
  if (event.exported) memory.unseenSecrets ??= "possible";
  if (event.exported && event.kind === "prompt") memory.promptsUnseen = event.withheld;
  if (event.withheld && event.kind === "prompt") return { summary: event.text, reason: null, effects: [] };
  if (event.kind === "call") return analyseActions(resolveTypedInput(memory, event), context);
  if (event.kind === "record") return analyseActions(event, context);
  const found = event.kind === "result" ? closeCall(memory, event, context) : analysePrompt(memory, event, context.id);
  noteWhatWasSaid(memory, event, found);
  if (event.kind === "prompt" && event.human && !event.delegated) rememberLimits(memory, event.text);
  const reason = event.kind === "result" ? event.reason : undefined;
  if (event.kind === "result" && found.length === 0 && reason === undefined)
    return { summary: "", reason: null, effects: [] };

  const scrub = alsoMasking(createScrubber(memory, event.kind === "prompt" ? [event.text] : []), context.knownSecrets);
  const effects = found.map((effect) => scrubFound(scrub, effect, isOrder(effect) ? PASSAGE_LENGTH : REASON_LENGTH));
  return {
    summary: event.kind === "prompt" ? scrub(event.text, PROMPT_LENGTH) : (effects.find(isQuoted)?.value ?? ""),
    reason: reason === undefined ? null : scrub(reason, REASON_LENGTH),
    effects,
  };
}
