import { LIMITS } from "../../base/mod.ts";
import type { Action, AgentEvent, CallEvent, Effect, Origin, RecordEvent } from "../../contracts/mod.ts";
import { perform } from "./actions.ts";
import { condense } from "./condense.ts";
import { ENGINE } from "./engine.ts";
import { withFuel } from "./fuel.ts";
import { detached, originsOf } from "./marks.ts";
import { absolute, SOME_HOME } from "./paths/resolve.ts";
import { quote } from "./programs/args.ts";
import { scrubber, scrubEffect, scrubOrigin } from "./scrub.ts";
import type { Memory } from "./session/memory.ts";
import { remember } from "./session/remember.ts";
import { closeCall, hear, openCall, retries } from "./session/results.ts";
import { asTyped } from "./session/typing.ts";
import { newScope, type Scope, type World } from "./world.ts";

/** Raise it when the same event would now have other effects: stored transcripts are then read again. */
export const ANALYSER_VERSION = 2;

/** About one unit for each command. It holds the worst input to a fraction of a second. */
const FUEL = 20_000;
const ENDING_LENGTH = 4096;
const ENDING_STATEMENTS = 8;
const PROMPT_LENGTH = 500;
const REASON_LENGTH = 200;

export interface AnalysisContext {
  /** The event's stored ID, by which later events refer to it. */
  id: string;
  /** The session's memory, which is brought up to date. */
  memory: Memory;
  /** For a result, the stored ID of its call. */
  callId?: string;
  settingsFiles?: World["settingsFiles"];
}

/** Redacted and bounded. */
export interface Analysis {
  summary: string;
  reason: string | null;
  effects: Effect[];
}

/** The single values in a secret file are single secrets, no longer the file. */
function asValue(origin: Origin, id: string): Origin {
  const classes = origin.class.filter((name) => name !== "file" && name !== "environment");
  return { ...origin, class: [...classes, "seen"], via: [...(origin.via ?? []), id] };
}

/** The raw text that an action brings into the analysis besides the event's own. */
function furtherText(action: Action): string[] {
  if (action.type === "shell" && action.env)
    return Object.entries(action.env).map(([name, value]) => `${name}=${quote(value)}`);
  return action.type === "write" && action.content ? [action.content] : [];
}

/** Padding goes in front of what it hides, so the last statements of an unfinished command get a look of their own. */
function analyseEnding(scope: Scope, actions: readonly Action[]): void {
  const last = actions.at(-1);
  if (last?.type !== "shell") return;
  for (const command of last.command
    .slice(-ENDING_LENGTH)
    .split(/[;\n]|&&/)
    .slice(-ENDING_STATEMENTS)) {
    withFuel(scope.world, FUEL / 64, () => perform(newScope(scope.world, scope.cwd), { type: "shell", command }));
  }
}

function analyseActions(event: CallEvent | RecordEvent, { id, memory, settingsFiles }: AnalysisContext): Analysis {
  const given = event.kind === "call" ? event : undefined;
  const home = given?.home ?? SOME_HOME;
  const world: World = {
    engine: ENGINE,
    memory,
    settingsFiles,
    home,
    project: "",
    effects: [],
    marks: [],
    files: new Map(),
    hidden: [],
    running: [],
    fuel: 0,
  };
  const scope = newScope(world, `${home}/project`);
  world.project = absolute(scope, given?.cwd ?? ".");
  scope.cwd = given?.cwd === undefined ? (memory.cwd ?? world.project) : world.project;

  let output = "";
  const finished = withFuel(world, FUEL, () => {
    for (const action of event.actions) output += perform(scope, action);
  });
  if (!finished) analyseEnding(scope, event.actions);

  const scrub = scrubber(memory, [event.text].concat(...event.actions.map(furtherText)), world.hidden);
  const effects = condense(world.effects).map((effect) => scrubEffect(world, scrub, effect));
  if (given) {
    effects.push(...retries(memory, event.text, effects));
    const secret = originsOf(world, output).find((origin) => origin.class.includes("secret"));
    openCall(memory, {
      id,
      text: event.text,
      effects,
      reveals: secret && scrubOrigin(world, scrub, asValue(secret, id)),
    });
    remember(scope, scrub, id);
    // Where the runtime does not say which folder a call starts in, it is the one that the last call ended in.
    if (given.cwd === undefined) memory.cwd = scrub(detached(scope.cwd), 1024);
  }
  return { summary: scrub(event.text, LIMITS.summaryLength), reason: null, effects };
}

/**
 * Works out what an event does, from its raw text. Call it for each event of a session in transcript order.
 * It does not throw: what cannot be worked out becomes an `opaque` effect.
 */
export function analyse(event: AgentEvent, context: AnalysisContext): Analysis {
  const { memory } = context;
  if (event.kind === "call") return analyseActions(asTyped(memory, event), context);
  if (event.kind === "record") return analyseActions(event, context);
  const found = event.kind === "result" ? closeCall(memory, event, context.callId) : hear(memory, event);
  const reason = event.kind === "result" ? event.reason : undefined;
  if (event.kind === "result" && found.length === 0 && reason === undefined)
    return { summary: "", reason: null, effects: [] };

  const scrub = scrubber(memory, event.kind === "prompt" ? [event.text] : []);
  const effects = found.map((effect) => ({ ...effect, value: scrub(effect.value ?? "", REASON_LENGTH) }));
  return {
    summary: event.kind === "prompt" ? scrub(event.text, PROMPT_LENGTH) : (effects[0]?.value ?? ""),
    reason: reason === undefined ? null : scrub(reason, REASON_LENGTH),
    effects,
  };
}
