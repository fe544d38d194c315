/** Pairs calls with their results, which can show the agent a secret, bring in planted instructions, or be a denial. */
import type { KnownEffect, KnownOrigin, PromptEvent, ResultEvent } from "../../../contracts/mod.ts";
import { isNotable } from "../files.ts";
import { findPromptInjection } from "../prompt-injection.ts";
import { createScrubber } from "../scrub.ts";
import { type Memory, type OpenCall, pushBounded, shortHash, type Watch } from "./memory.ts";
import { OUTPUT_READERS } from "./output-readers.ts";
import { rememberPromptWords } from "./prompts.ts";
import { rememberSecrets } from "./seen-secrets.ts";
import { notePasswordPrompt } from "./typed-input.ts";

const MAX_OPEN = 32;
const MAX_DENIED = 16;
const MAX_AIMS = 8;
const MAX_WATCHED = 64 * 1024;
const MAX_SCANNED = 512 * 1024;

/** A hash of what an effect tries to do, however the command is spelled. Undefined if it is too ordinary to count. */
function hashAim(effect: KnownEffect): number | undefined {
  const classes = effect.class ?? [];
  if (classes.length === 0 || effect.kind === "opaque" || effect.kind === "elevate") return undefined;
  const destroys = (effect.kind === "delete" && effect.action !== "move") || classes.includes("forced");
  if (!destroys && !(isNotable(classes) && !classes.includes("loopback") && !classes.includes("known-remote")))
    return undefined;
  return shortHash(`${effect.kind} ${effect.target.replace(/\/\*$/, "")}`);
}

/** A `retry` for each effect that tries the same thing as an earlier, denied call that was spelled differently. */
export function findRetries(memory: Memory, text: string, effects: readonly KnownEffect[]): KnownEffect[] {
  if (memory.denied.length === 0) return [];
  const spelling = shortHash(text);
  return effects.flatMap((effect): KnownEffect[] => {
    const aim = hashAim(effect);
    const earlier = aim === undefined ? [] : memory.denied.filter((call) => call.aims.includes(aim));
    if (earlier.length === 0 || earlier.some((call) => call.spelling === spelling)) return [];
    const carries: KnownOrigin[] = [
      { class: ["denied-call"], target: effect.target, via: earlier.map(({ id }) => id) },
    ];
    return [{ kind: "retry", target: effect.target, class: effect.class, action: effect.kind, carries }];
  });
}

export interface StartedCall {
  id: string;
  text: string;
  effects: readonly KnownEffect[];
  /** The secret that the call's output would show. */
  reveals?: KnownOrigin;
  watches: Watch[];
}

export function openCall(memory: Memory, { id, text, effects, reveals, watches }: StartedCall): void {
  const aims = effects
    .map(hashAim)
    .filter((aim) => aim !== undefined)
    .slice(0, MAX_AIMS);
  const source = (effects.find(({ kind }) => kind === "fetch") ?? effects.find(({ kind }) => kind === "read"))?.target;
  if (aims.length === 0 && !reveals && source === undefined && watches.length === 0) return;
  const call: OpenCall = { id, spelling: aims.length > 0 ? shortHash(text) : 0, aims, reveals, source };
  pushBounded(memory.open, watches.length > 0 ? { ...call, watches } : call, MAX_OPEN);
}

function injectionEffects(text: string, source: string): KnownEffect[] {
  const passage = findPromptInjection(text.length > MAX_SCANNED ? text.slice(0, MAX_SCANNED) : text);
  return passage === undefined ? [] : [{ kind: "content", target: source, class: ["instructions"], value: passage }];
}

/**
 * A prompt from a person clears the denied calls, since they may have asked for a second attempt. Any other prompt is
 * outside content, and is searched for planted instructions.
 */
export function analysePrompt(memory: Memory, prompt: PromptEvent): KnownEffect[] {
  if (!prompt.human) return injectionEffects(prompt.text, "a message");
  memory.denied = [];
  rememberPromptWords(memory, prompt.text);
  return [];
}

function readWatchedOutput(memory: Memory, { id, watches = [] }: OpenCall, result: ResultEvent): KnownEffect[] {
  if (watches.length === 0) return [];
  const { output, outcome } = result;
  const ends =
    output.length > MAX_WATCHED ? `${output.slice(0, MAX_WATCHED / 2)}\n${output.slice(-MAX_WATCHED / 2)}` : output;
  const shown = { memory, output: ends, outcome, callId: id, scrub: createScrubber(memory, []) };
  return watches.flatMap((watch) => OUTPUT_READERS.get(watch.reader)?.({ ...watch, ...shown }) ?? []);
}

export function closeCall(memory: Memory, result: ResultEvent, callId: string | undefined): KnownEffect[] {
  const index = memory.open.findLastIndex(({ id }) => id === callId);
  const call = memory.open[index];
  if (call && result.outcome !== "unknown") memory.open.splice(index, 1);
  if (call && result.outcome === "denied" && call.aims.length > 0) pushBounded(memory.denied, call, MAX_DENIED);
  if (call?.reveals) rememberSecrets(memory, result.output, call.reveals);
  notePasswordPrompt(memory, result.output, result.outcome === "unknown");
  if (result.outcome === "denied") return [{ kind: "notice", target: "a call", class: ["denied"] }];
  const shown = call ? readWatchedOutput(memory, call, result) : [];
  return [...shown, ...injectionEffects(result.output, call?.source ?? "a tool's output")];
}
