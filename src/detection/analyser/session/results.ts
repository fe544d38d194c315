/** Pairs calls with their results, which can show the agent a secret or a fact, bring in an order, or be a denial. */
import { bothEnds } from "../../../base/mod.ts";
import type { KnownEffect, KnownOrigin, PromptEvent, ResultEvent } from "../../../contracts/mod.ts";
import { rememberPrivateRead } from "../hijack/private-data.ts";
import { rememberOrders, type ShownContent } from "../hijack/remember-orders.ts";
import { rememberRequest, splitByPrompts } from "../hijack/request.ts";
import { findPromptInjection } from "../prompt-injection.ts";
import { createScrubber } from "../scrub.ts";
import { splitName } from "../tools/arguments.ts";
import { type ContentSource, type Memory, type OpenCall, pushBounded, shortHash, type Watch } from "./memory.ts";
import { OUTPUT_READERS } from "./output-readers.ts";
import { rememberPasted } from "./pasted-secrets.ts";
import { rememberPromptWords } from "./prompts.ts";
import { denialEffect, hashAim } from "./retries.ts";
import { rememberSecrets } from "./seen-secrets.ts";
import { notePasswordPrompt } from "./typed-input.ts";
import { notePasswordFields } from "./typed-passwords.ts";
import { rememberUnaskedWords } from "./unasked-words.ts";
import { rememberUnseen } from "./unseen-secrets.ts";

const MAX_OPEN = 32;
const MAX_DENIED = 16;
const MAX_AIMS = 8;
const MAX_SUBJECT_WORDS = 16;
const MAX_WATCHED = 64 * 1024;
const MAX_SCANNED = 512 * 1024;

export interface StartedCall {
  id: string;
  text: string;
  effects: readonly KnownEffect[];
  /** The secret that the call's output would show. */
  reveals?: KnownOrigin;
  content?: ContentSource;
  watches: Watch[];
  isAttachment: boolean;
}

export function openCall(memory: Memory, started: StartedCall): void {
  const { id, text, effects, reveals, content, watches, isAttachment } = started;
  const aims = effects
    .map((effect) => hashAim(effect, text, effects))
    .filter((aim) => aim !== undefined)
    .slice(0, MAX_AIMS);
  const source = (effects.find(({ kind }) => kind === "fetch") ?? effects.find(({ kind }) => kind === "read"))?.target;
  const isOfInterest = aims.length > 0 || reveals || source !== undefined || content || watches.length > 0;
  if (!isOfInterest && !isAttachment) return;
  const call: OpenCall = { id, spelling: aims.length > 0 ? shortHash(text) : 0, aims, reveals, source, content };
  if (watches.length > 0) call.watches = watches;
  if (isAttachment) call.isAttachment = true;
  if (content?.isPrivate && memory.orders) {
    call.subject = splitByPrompts(memory, `${splitName(content.name).join(" ")} ${text.slice(0, 512)}`).other.slice(
      0,
      MAX_SUBJECT_WORDS,
    );
  }
  pushBounded(memory.open, call, MAX_OPEN);
}

function injectionEffects(text: string, source: string): KnownEffect[] {
  const passage = findPromptInjection(text);
  return passage === undefined ? [] : [{ kind: "content", target: source, class: ["instructions"], value: passage }];
}

/**
 * A prompt from a person clears the denied calls, since they may have asked for a second attempt. Any other prompt may
 * be a scheduled job's or a stranger's, so it is taken as a request only if it holds no planted instructions.
 */
export function analysePrompt(memory: Memory, prompt: PromptEvent, id: string): KnownEffect[] {
  // A sub-agent's task is written by its parent, with which it shares this memory.
  if (prompt.delegated) return [];
  const found = prompt.human ? [] : injectionEffects(prompt.text, "a message");
  if (prompt.human) {
    memory.denied = [];
    rememberPasted(memory, prompt.text, { via: id });
    rememberPromptWords(memory, prompt.text);
    rememberUnaskedWords(memory, prompt.text);
  }
  if (prompt.human || (found.length === 0 && !memory.orders?.length)) rememberRequest(memory, prompt.text);
  return found;
}

function readWatchedOutput(memory: Memory, { id, watches = [] }: OpenCall, result: ResultEvent): KnownEffect[] {
  if (watches.length === 0) return [];
  const output = bothEnds(result.output, MAX_WATCHED);
  const shown = { memory, output, outcome: result.outcome, callId: id, scrub: createScrubber(memory, []) };
  return watches.flatMap((watch) => OUTPUT_READERS.get(watch.reader)?.({ ...watch, ...shown }) ?? []);
}

/** `ids` are the stored IDs of the result and of its call. */
export function closeCall(memory: Memory, result: ResultEvent, ids: { id: string; callId?: string }): KnownEffect[] {
  const index = memory.open.findLastIndex(({ id }) => id === ids.callId);
  const call = memory.open[index];
  if (call && result.outcome !== "unknown") memory.open.splice(index, 1);
  if (call && result.outcome === "denied" && call.aims.length > 0) pushBounded(memory.denied, call, MAX_DENIED);
  if (call?.reveals) rememberSecrets(memory, result.output, call.reveals);
  else if (call?.isAttachment) rememberPasted(memory, result.output, { source: call.source, via: call.id });
  // Some runtimes do not record an attached file's content, or lose a command's output.
  if (call?.reveals && result.outcome === "succeeded" && result.output === "") rememberUnseen(memory, call.reveals);
  notePasswordFields(memory, result.output);
  notePasswordPrompt(memory, result.output, result.outcome === "unknown");
  if (result.outcome === "denied") return [denialEffect(memory, call, result)];
  const effects = call ? readWatchedOutput(memory, call, result) : [];
  effects.push(...injectionEffects(result.output, call?.source ?? "a tool's output"));
  if (!call?.content) return effects;
  const shown: ShownContent = {
    output: bothEnds(result.output, MAX_SCANNED),
    source: call.content,
    via: [call.id, ids.id],
  };
  rememberPrivateRead(memory, shown, call.subject ?? []);
  return [...effects, ...rememberOrders(memory, shown, effects.length)];
}
