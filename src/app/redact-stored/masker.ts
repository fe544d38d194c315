/**
 * Stored text is in pieces, and a title or an echo may have a secret without the context that shows it to be one. So all
 * of it is searched first, and what was found anywhere is then masked everywhere.
 */
import {
  findSecrets,
  findSecretsInIdentifier,
  looksLikePassword,
  MASK,
  redact,
  redactIdentifier,
  redactSpans,
  type Secret,
} from "../../base/redact/mod.ts";
import { type Format, mapStrings, type StoredString } from "./strings.ts";
import { createValueSet, MIN_VALUE_LENGTH } from "./value-set.ts";

/** One row or line. */
export type StoredRecord = readonly (readonly [stored: string, format: Format])[];

export interface Masker {
  /** The first pass. */
  learn(record: StoredRecord): void;
  hasFoundAny(): boolean;
  /** The second pass: the record's new values, or undefined if none changes. */
  mask(record: StoredRecord): string[] | undefined;
  /** The same for text that is stored in lower case. */
  maskLowerCase(text: string): string;
}

/** Past this many, a secret is masked only in the records where it can be recognised. */
const MAX_VALUES = 30_000;
const MAX_CACHED = 20_000;
const MIN_ECHO_LENGTH = 6;

const TYPED_BY_REFERENCE = /"(?:ref|uid)":"[^{}]*?"(?:text|value)":"(?=[^\s"\\]*\d)([^\s"\\]{8,128})"/dg;

/** The snapshot that told a browser's password field by its reference is gone, so any word with a digit may be one. */
function findTypedWords(text: string): Secret[] {
  return Array.from(text.matchAll(TYPED_BY_REFERENCE), ({ indices }): Secret => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    return { start, end, kind: "password", basis: "context" };
  }).filter(({ start, end }) => /^[^/]*[a-z][^/]*$/i.test(text.slice(start, end)));
}

function secretsIn({ text, isName, lead }: StoredString): Secret[] {
  if (isName) return findSecretsInIdentifier(text);
  const found = findSecrets(lead + text)
    .filter(({ start }) => start >= lead.length)
    .map((secret) => ({ ...secret, start: secret.start - lead.length, end: secret.end - lead.length }));
  const typed = findTypedWords(text).filter((word) =>
    found.every(({ start, end }) => end <= word.start || start >= word.end),
  );
  return [...found, ...typed].sort((a, b) => a.start - b.start);
}

/** A password such as `postgres` is also a word, so it is masked only in its own record. */
function isDistinctive(value: string, { basis }: Secret): boolean {
  return basis !== "context" || looksLikePassword(value) || (value.length >= 16 && /\d/.test(value));
}

function eachString(record: StoredRecord, visit: (found: StoredString) => void): void {
  for (const [stored, format] of record) {
    mapStrings(stored, format, (found) => {
      visit(found);
      return found.text;
    });
  }
}

export function createMasker(): Masker {
  const [everywhere, lowerCase] = [createValueSet(), createValueSet()];
  /** A record that has none of these needs no second look. */
  const cues = createValueSet();
  const clean = new Set<string>();
  const isFull = (): boolean => cues.size >= MAX_VALUES;

  function learnString(found: StoredString): void {
    const { text, lead } = found;
    if (isFull() || text.length < MIN_VALUE_LENGTH || clean.has(lead + text)) return;
    const secrets = secretsIn(found);
    if (secrets.length === 0 && !found.isName) {
      if (clean.size >= MAX_CACHED) clean.clear();
      clean.add(lead + text);
    }
    for (const secret of secrets) {
      const value = structuredClone(text.slice(secret.start, secret.end));
      const cue = value.length < MIN_VALUE_LENGTH ? text : value;
      for (const spelling of [cue, JSON.stringify(cue).slice(1, -1)]) cues.add(spelling);
      if (value.includes(MASK)) continue;
      if (isDistinctive(value, secret)) everywhere.add(value);
      if (value.length >= MIN_ECHO_LENGTH) lowerCase.add(value.toLowerCase());
    }
  }

  function mask(record: StoredRecord): string[] | undefined {
    if (!isFull() && !record.some(([stored]) => cues.isIn(stored))) return undefined;
    const own = createValueSet();
    eachString(record, (found) => {
      for (const { start, end } of secretsIn(found)) {
        const value = found.text.slice(start, end);
        if (value.length >= MIN_ECHO_LENGTH && !value.includes(MASK)) own.add(value);
      }
    });
    const maskString = (found: StoredString): string =>
      found.isName
        ? redactIdentifier(found.text)
        : redact(own.mask(everywhere.mask(redactSpans(found.text, secretsIn(found)))));
    const masked = record.map(([stored, format]) => mapStrings(stored, format, maskString));
    return masked.some((value, index) => value !== record[index]?.[0]) ? masked : undefined;
  }

  return {
    learn: (record) => eachString(record, learnString),
    hasFoundAny: () => cues.size > 0,
    mask,
    maskLowerCase: lowerCase.mask,
  };
}
