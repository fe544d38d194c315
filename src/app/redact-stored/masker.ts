/**
 * Stored text is in pieces, and a title or an echo may have a secret without the context that shows it to be one. So all
 * of it is searched first, and what was found anywhere is then masked everywhere.
 */
import { looksLikePassword, MASK, redact, redactIdentifier, redactSpans, type Secret } from "../../base/redact/mod.ts";
import { secretsIn } from "./stored-secrets.ts";
import { mapStrings, type StoredRecord, type StoredString } from "./strings.ts";
import { createValueSet, MIN_VALUE_LENGTH } from "./value-set.ts";

export interface Masker {
  /** The first pass. */
  learn(record: StoredRecord): void;
  hasFoundAny(): boolean;
  /** The second pass: the record's new values, or undefined if none changes. */
  mask(record: StoredRecord): string[] | undefined;
  /** The same for a copy of a record's text in lower case. Without its context, even an ordinary word may be masked. */
  maskLowerCase(text: string, isRecordMasked: boolean): string;
}

/** Past this many, a secret is masked only in the records where it can be recognised. */
const MAX_VALUES = 30_000;
const MAX_CACHED = 20_000;
const MIN_ECHO_LENGTH = 6;

/** A host, an e-mail address or an IP address, with any port and path. */
const ADDRESS =
  /^(?:(?:[a-z\d._+-]+@)?(?:[a-z\d-]+\.)+[a-z]{2,}|\d{1,3}(?:\.\d{1,3}){3}|\[?(?:[\da-f]{0,4}:){2,7}[\da-f]{0,4}\]?)(?::\d+)?(?:\/.*)?$/;
const GENERATED = /^(?=.*\d).*[A-Za-z\d]{12}/s;

/**
 * How far from its context a secret is masked. Anything can be put where a secret goes, and an attacker's host must not
 * vanish from the evidence for that. So a word such as `postgres`, or an address, is masked only in its own record, and
 * what a person may have made up is left where it is a part of a path or a host.
 */
function reachOf(value: string, { basis }: Secret): "everywhere" | "words" | "record" {
  if (basis !== "context") return "everywhere";
  if (ADDRESS.test(value)) return "record";
  if (value.length >= 16 && GENERATED.test(value)) return "everywhere";
  return looksLikePassword(value) || (value.length >= 16 && /\d/.test(value)) ? "words" : "record";
}

function standsAlone(text: string, start: number, end: number): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 2), start), text.slice(end, end + 2)];
  return !/(?:^|[^\\])[A-Za-z\d]$|\/$|\w\.$/.test(before) && !/^(?:[A-Za-z\d/]|\.\w)/.test(after);
}

function eachString(record: StoredRecord, visit: (found: StoredString) => void): void {
  mapStrings(record, (found) => {
    visit(found);
    return found.text;
  });
}

export function createMasker(): Masker {
  const values = { everywhere: createValueSet(), words: createValueSet(standsAlone) };
  const lowerCase = { everywhere: createValueSet(), words: createValueSet(standsAlone), record: createValueSet() };
  /** A record that has none of these needs no second look. */
  const cues = createValueSet();
  const clean = new Set<string>();
  const isFull = (): boolean => cues.size >= MAX_VALUES;

  function learnString(found: StoredString): void {
    const { text, lead, tool } = found;
    const key = `${tool} ${lead}${text}`;
    if (isFull() || text.length < MIN_VALUE_LENGTH || clean.has(key)) return;
    const secrets = secretsIn(found);
    if (secrets.length === 0 && !found.isName) {
      if (clean.size >= MAX_CACHED) clean.clear();
      clean.add(key);
    }
    for (const secret of secrets) {
      const value = structuredClone(text.slice(secret.start, secret.end));
      const cue = value.length < MIN_VALUE_LENGTH ? text : value;
      for (const spelling of [cue, JSON.stringify(cue).slice(1, -1)]) cues.add(spelling);
      if (value.includes(MASK)) continue;
      const reach = reachOf(value, secret);
      if (reach !== "record") values[reach].add(value);
      if (value.length < MIN_ECHO_LENGTH) continue;
      for (const set of [lowerCase[reach], lowerCase.record]) set.add(value.toLowerCase());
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
        : redact(own.mask(values.words.mask(values.everywhere.mask(redactSpans(found.text, secretsIn(found))))));
    const masked = mapStrings(record, maskString);
    return masked.some((value, index) => value !== record[index]?.[0]) ? masked : undefined;
  }

  return {
    learn: (record) => eachString(record, learnString),
    hasFoundAny: () => cues.size > 0,
    mask,
    maskLowerCase: (text, isRecordMasked) =>
      isRecordMasked ? lowerCase.record.mask(text) : lowerCase.words.mask(lowerCase.everywhere.mask(text)),
  };
}
