import { MASK } from "../../base/redact/mod.ts";

export const MIN_VALUE_LENGTH = 4;
/** A text that was cut short may end in this much of a value, or more. */
const MIN_CUT_LENGTH = 12;
const FILTER_SIZE = 1 << 20;

/** Exact values, and a search for all of them at once. */
export interface ValueSet {
  readonly size: number;
  add(value: string): void;
  isIn(text: string): boolean;
  mask(text: string): string;
}

function hashAt(text: string, at: number): number {
  let hash = 0;
  for (let index = at; index < at + MIN_VALUE_LENGTH; index++) hash = Math.imul(hash, 131) + text.charCodeAt(index);
  return hash & (FILTER_SIZE - 1);
}

function matchedLength(text: string, at: number, value: string): number {
  let length = 0;
  while (length < value.length && text.charCodeAt(at + length) === value.charCodeAt(length)) length++;
  const isCut = length >= MIN_CUT_LENGTH && (text[at + length] ?? "…") === "…";
  return length === value.length || isCut ? length : 0;
}

/** `mayMask` can spare a value in some places. */
export function createValueSet(mayMask = (_text: string, _start: number, _end: number): boolean => true): ValueSet {
  const values = new Set<string>();
  // Keys of one vendor share their beginning, so long values are filed under more of it.
  const byStart = new Map<string, string[]>();
  const starts = new Set<number>();

  function lengthAt(text: string, at: number): number {
    if (!starts.has(hashAt(text, at))) return 0;
    const candidates = [MIN_VALUE_LENGTH, MIN_CUT_LENGTH].flatMap(
      (length) => byStart.get(text.slice(at, at + length)) ?? [],
    );
    return candidates.reduce((longest, value) => Math.max(longest, matchedLength(text, at, value)), 0);
  }

  return {
    get size() {
      return values.size;
    },
    add(value) {
      if (value.length < MIN_VALUE_LENGTH || values.has(value)) return;
      values.add(value);
      starts.add(hashAt(value, 0));
      const start = value.slice(0, value.length < MIN_CUT_LENGTH ? MIN_VALUE_LENGTH : MIN_CUT_LENGTH);
      if (!byStart.get(start)?.push(value)) byStart.set(start, [value]);
    },
    isIn(text) {
      for (let at = 0; at <= text.length - MIN_VALUE_LENGTH; at++) if (lengthAt(text, at) > 0) return true;
      return false;
    },
    mask(text) {
      let [masked, copied] = ["", 0];
      for (let at = 0; at <= text.length - MIN_VALUE_LENGTH; at++) {
        const length = lengthAt(text, at);
        if (length === 0 || !mayMask(text, at, at + length)) continue;
        if (at >= copied) masked += text.slice(copied, at) + MASK;
        copied = Math.max(copied, at + length);
      }
      return masked + text.slice(copied);
    },
  };
}
