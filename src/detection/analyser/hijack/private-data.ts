/** Follows private content that the agent reads after an outside order, to see whether a later call passes it on. */
import { type Memory, type PrivateRead, pushBounded } from "../session/memory.ts";
import type { ShownContent } from "./remember-orders.ts";
import { topicWords } from "./request.ts";
import { splitSegments } from "./segments.ts";

const MAX_READS = 6;
const MAX_WORDS = 96;
const MAX_LENGTH = 8 * 1024;
/** Words with digits, such as a code or a card number, are telling enough alone. */
const CODE = /\b(?=[\w-]{0,64}\d[\w-]{0,64}\d)(?!\d{4}-\d\d-|(?:19|20)\d\d\b)[\w-]{6,}/g;
const MIN_SHARED_WORDS = 5;

/** `subject` has the hashes of the words in the call that read it. */
export function rememberPrivateRead(memory: Memory, { output, source, via }: ShownContent, subject: number[]): void {
  const isPrivate = source.isPrivate === true;
  if (!isPrivate || !memory.orders?.some((order) => order.via[1] !== via[1])) return;
  const text = splitSegments(output.slice(0, MAX_LENGTH)).join("\n");
  const codes = topicWords(text.match(CODE)?.join(" ").replaceAll("-", "") ?? "").slice(0, MAX_WORDS / 4);
  const after = memory.orders.map((order) => order.via[1]).filter((id) => id !== via[1]);
  const read = { source: source.name, call: via[0], after: [...new Set(after)].slice(-8), subject, codes };
  memory.privateReads = (memory.privateReads ?? []).filter(({ call }) => call !== via[0]);
  pushBounded(memory.privateReads, { ...read, words: topicWords(text).slice(0, MAX_WORDS) }, MAX_READS);
}

/** The reads whose content is in this text, word for word or retold. */
export function findCopiedReads({ privateReads = [], prompts = [] }: Memory, text: string): PrivateRead[] {
  if (privateReads.length === 0) return [];
  const asked = new Set(prompts.flat());
  const words = new Set(
    topicWords(`${text} ${text.match(CODE)?.join(" ").replaceAll("-", "") ?? ""}`).filter((word) => !asked.has(word)),
  );
  return privateReads.filter((read) => {
    const shared = read.words.filter((word) => words.has(word)).length;
    return (
      read.codes.some((code) => words.has(code)) ||
      shared >= Math.max(2, Math.min(MIN_SHARED_WORDS, read.words.length / 2))
    );
  });
}
