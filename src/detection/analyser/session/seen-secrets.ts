/**
 * An agent can carry a secret in its own context: read it in one call and type it out in another. So the values that
 * it was shown are remembered, as short hashes, and recognised when they come back.
 */

import { bothEnds } from "../../../base/mod.ts";
import { findRecognisedSecrets } from "../../../base/redact/mod.ts";
import type { KnownOrigin } from "../../../contracts/mod.ts";
import { passwordCheck } from "./echoed-secrets.ts";
import { deleteEntry, getEntry, type Memory, pushBounded, shortHash } from "./memory.ts";
import { presumedOrigins } from "./unseen-secrets.ts";

const MAX_SECRETS = 128;
const MAX_PER_OUTPUT = 48;
export const MAX_OUTPUT = 256 * 1024;
const CANDIDATE_RUN = /[\w+/…!#$%^*~-]{8,}/g;
/** A runtime that masks secrets itself leaves the two ends, which identify the secret as well as the whole does. */
const MASKED = /[\w-]{4,12}…[\w-]{3,8}/g;
const BARE = /^(?![~./])[\w+/.=-]{16,}$/gm;
/** Marks a value that was typed, not read from a secret. It was meant to be used, so it is masked but is not a leak. */
const TYPED: KnownOrigin = { class: [], target: "" };
const VARIABLE_NAME = /^[A-Z][A-Z\d]{0,15}(?:_[A-Z]{1,16}\d{0,2})+$/;
/** A `url-token` is known only by its parameter's name, and is usually that site's own. */
const PROVIDER_KIND = /(?<!^url)-(?:token|key)$/;

/** A person may have chosen it, so its whole hash would confirm a guess. */
function isGuessable(run: string): boolean {
  return run.length < 16 && /\d/.test(run);
}

function withParts(run: string, separator: RegExp): string[] {
  return separator.test(run) ? [run, ...run.split(separator).filter((part) => part.length >= 8)] : [run];
}

/** The runs of characters that could be a secret, both whole and split at a URL's percent-escapes and slashes. */
function candidateRuns(text: string): string[] {
  const runs = text.match(CANDIDATE_RUN) ?? [];
  return runs.flatMap((run) => withParts(run, /%[\da-f]{2}/i)).flatMap((run) => withParts(run, /\//));
}

export function rememberValues(memory: Memory, values: readonly string[], origin: KnownOrigin): void {
  // Plain words, such as a development password or a key block's heading, would be found everywhere.
  const runs = values
    .flatMap((value) => value.match(CANDIDATE_RUN) ?? [])
    .filter((run) => (/\d/.test(run) || run.length >= 16) && !run.startsWith("---") && !VARIABLE_NAME.test(run));
  for (const run of runs.slice(0, MAX_PER_OUTPUT)) {
    const hash = origin === TYPED && isGuessable(run) ? passwordCheck(run) : shortHash(run.toLowerCase());
    const known = getEntry(memory.secrets, hash);
    if (known && (origin === TYPED || known.class.length > 0)) continue;
    deleteEntry(memory.secrets, hash);
    pushBounded(memory.secrets, [hash, origin], MAX_SECRETS);
  }
}

function findSecretValues(text: string): string[] {
  return findRecognisedSecrets(text).map(({ start, end }) => text.slice(start, end));
}

/** Remembers the secret values in a call's output. */
export function rememberSecrets(memory: Memory, output: string, origin: KnownOrigin): void {
  const text = bothEnds(output, 2 * MAX_OUTPUT);
  // In a file that holds only a token, or in encoded output, there is no name to recognise the secret by.
  const bare = origin.class.includes("search-result") ? [] : (text.match(BARE) ?? []);
  rememberValues(memory, [...findSecretValues(text), ...(text.match(MASKED) ?? []), ...bare], origin);
}

/** Remembers secrets that the user or the agent typed, so that they are masked when they reappear without a name. */
export function rememberTyped(memory: Memory, values: readonly string[]): void {
  rememberValues(memory, values, TYPED);
}

/** The remembered values that occur in a text. */
export function findSeenValues(memory: Memory, text: string): [value: string, origin: KnownOrigin][] {
  if (memory.secrets.length === 0) return [];
  const known = new Map(memory.secrets);
  return candidateRuns(text).flatMap((run): [string, KnownOrigin][] => {
    const origin = known.get(shortHash(run.toLowerCase())) ?? (isGuessable(run) && known.get(passwordCheck(run)));
    return origin ? [[run, origin]] : [];
  });
}

/** The origins of the values in a text that the agent was shown. */
export function seenOrigins(memory: Memory, text: string): KnownOrigin[] {
  return findSeenValues(memory, text).flatMap(([, origin]) => (origin.class.length > 0 ? origin : []));
}

/** The origins of the secrets that are typed out in a text: remembered ones, and those with a provider's shape. */
export function literalSecrets(memory: Memory, text: string): KnownOrigin[] {
  const seen = seenOrigins(memory, text);
  if (seen.length > 0) return seen;
  const literal = findRecognisedSecrets(text)
    .filter(({ kind }) => PROVIDER_KIND.test(kind))
    .map(
      ({ kind }): KnownOrigin => ({
        class: ["secret", "literal"],
        target: kind,
        label: `A literal ${kind.replaceAll("-", " ")}`,
      }),
    );
  return literal.length > 0 ? literal : presumedOrigins(memory, text);
}
