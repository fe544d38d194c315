/** Validators for the values that may leave a machine. None of them accepts free text. */
import { findSecretsInIdentifier } from "../../base/redact/mod.ts";

export type Validator = (value: unknown) => boolean;

const MAX_LIST_LENGTH = 40;

export function isOneOf(words: readonly string[]): Validator {
  return (value) => typeof value === "string" && words.includes(value);
}

export function matches(pattern: RegExp): Validator {
  return (value) => typeof value === "string" && pattern.test(value);
}

export function isListOf(item: Validator): Validator {
  return (value) => Array.isArray(value) && value.length <= MAX_LIST_LENGTH && value.every(item);
}

export function isCount(value: unknown): boolean {
  return typeof value === "number" && Number.isSafeInteger(value) && value >= 0;
}

export function isBoolean(value: unknown): boolean {
  return typeof value === "boolean";
}

/** A line of plain words, with no path, URL, address, host name or secret in it. */
export function isTitle(value: unknown): boolean {
  if (typeof value !== "string" || !/^[\p{L}\p{M}\p{N} ,.:'’()&+_-]{1,120}$/u.test(value)) return false;
  return !/\S[.:]\S/.test(value) && findSecretsInIdentifier(value).length === 0;
}

/** A person's or a team's name, or an e-mail address, as an operator sets it. */
export function isOwnerName(value: unknown): boolean {
  if (typeof value !== "string" || !/^(?=.*[\p{L}\p{N}])[\p{L}\p{M}\p{N} .,'’()&+_@-]{1,80}$/u.test(value))
    return false;
  return findSecretsInIdentifier(value).length === 0;
}

/**
 * Whether a name that an agent typed looks like a key, encoded data or a phone number. It is stricter than the
 * redactor, which only recognises a token in its original letter case and punctuation.
 */
export function looksLikeEncodedData(name: string): boolean {
  const count = (pattern: RegExp): number => name.match(pattern)?.length ?? 0;
  return (
    name.split(/[^a-z\d]+/i).some((run) => run.length >= (/\d/.test(run) ? 16 : 24)) ||
    count(/\d/g) >= 7 ||
    count(/[a-z](?=\d)|\d(?=[a-z])/gi) >= 5 ||
    count(/[a-z][A-Z]/g) >= 4 ||
    [name, name.toUpperCase(), name.replaceAll("-", "_")].some(
      (spelling) => findSecretsInIdentifier(spelling).length > 0,
    )
  );
}
