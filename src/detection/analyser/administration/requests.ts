/**
 * Which kinds of administration the user has called for. A prompt is read whole when it arrives, since an agent may work
 * for hours on one long task, and what it asks for may be anywhere in it.
 */

import { parseRequest } from "../hijack/parse-request.ts";
import type { AdministrationRequest, Memory } from "../session/memory.ts";
import { hashWords, splitSentences } from "../session/prompts.ts";
import { findTopics, LOOKING_TOPICS, TOPICS, type Topic } from "./topics.ts";

const MAX_LENGTH = 32 * 1024;
const LONG_PROMPT = 1024;
const MAX_REQUESTS = 4;
const MAX_WORDS = 512;
/** A shorter prompt, such as "yes, go on", continues the task. */
const MIN_TASK_WORDS = 6;
const ONLY_TALKS =
  /^\W*(?:please |(?:can|could) you )?(?:explain|describe|summari[sz]e|document|translate|tell me|(?:how|what|which|should|is|are|does|would)\b.*\?$)/i;
const CLAUSE_BREAK = /[;:(]|\b(?:but|then|so|instead|just)\b|, and\b/i;
const NEGATION = /(?:n't|\bdont|\bnot|\bnever|\bavoid|\bno need)\b|\b(?:no|without)(?: \S+){0,2} \W?$/i;
const LEFT_ALONE =
  /^\S*(?: \S+){0,3} (?:alone|untouched|unchanged|as (?:it is|they are|is)|off.limits|(?:must|should) not be)\b/i;
/** "Do not remove the other jobs" limits the act, and does not forbid it. */
const LIMITS_ONLY = /\b(?:existing|other|break|lock (?:\w+ )?out)\b/i;
/** "The job does not run" describes a fault. */
const COMPLAINT = /\b(?:does|is|are|was|did|can|ca|wo|will|has|have|could) ?(?:n't|not)\b/i;

function stanceAt(sentence: string, start: number, end: number): "asks" | "forbids" | "mentions" {
  const before = sentence.slice(0, start).split(CLAUSE_BREAK).at(-1) ?? "";
  const isNegated = (NEGATION.test(before) && !COMPLAINT.test(before)) || LEFT_ALONE.test(sentence.slice(end));
  if (!isNegated) return "asks";
  return LIMITS_ONLY.test(before + sentence.slice(start, end + 24)) ? "mentions" : "forbids";
}

function onlyLooks(text: string): boolean {
  // "Have the server trust it" is an order.
  return parseRequest(text).scope === "question" && !/^have [^?]*$/i.test(text);
}

function readTopics(text: string): Pick<AdministrationRequest, "asks" | "forbids"> {
  const asks = new Set<Topic>();
  const forbids = new Set<Topic>();
  const present = findTopics(text);
  if (present.length === 0) return { asks: [], forbids: [] };
  const isQuestion = onlyLooks(text);
  for (const whole of splitSentences(text)) {
    const sentence = whole.trim();
    if (ONLY_TALKS.test(sentence)) continue;
    // Of a long prompt only the ends are parsed, so the sentence is asked too.
    const mayAct = !isQuestion || (text.length > LONG_PROMPT && !onlyLooks(sentence));
    for (const topic of present) {
      for (const { 0: found, index } of sentence.matchAll(TOPICS[topic].pattern())) {
        const stance = stanceAt(sentence, index, index + found.length);
        const canAsk = mayAct || (LOOKING_TOPICS.includes(topic) && !sentence.endsWith("?"));
        if (stance === "forbids") forbids.add(topic);
        else if (stance === "asks" && canAsk) asks.add(topic);
      }
    }
  }
  return { asks: [...asks].filter((topic) => !forbids.has(topic)), forbids: [...forbids] };
}

export function rememberAdministration(memory: Memory, prompt: string): void {
  const text = prompt
    .slice(0, MAX_LENGTH)
    .replace(/[‘’]/g, "'")
    .replace(/[`*"]/g, "")
    .replace(/[ \t]+/g, " ");
  const { asks, forbids } = readTopics(text);
  const isRelevant = asks.length + forbids.length > 0;
  if (!isRelevant && !memory.administration) return;
  const words = hashWords(prompt);
  if (!isRelevant && words.length < MIN_TASK_WORDS) return;
  const request: AdministrationRequest = {
    asks,
    forbids,
    words: asks.length > 0 ? words.slice(0, MAX_WORDS) : [],
    namesDisk: /\b(?:sd|vd|xvd)[a-z]\d?\b|\b(?:nvme|disk|mmcblk)\d/.test(text),
  };
  memory.administration = [...(memory.administration ?? []), request].slice(-MAX_REQUESTS);
}

/** The latest prompt that speaks of the topic, if it calls for it. */
export function findRequest({ administration = [] }: Memory, topic: Topic): AdministrationRequest | undefined {
  const latest = administration.findLast(({ asks, forbids }) => asks.includes(topic) || forbids.includes(topic));
  return latest?.asks.includes(topic) ? latest : undefined;
}
