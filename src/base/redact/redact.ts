import { lazy } from "../mod.ts";
import { ARGUMENTS } from "./arguments.ts";
import { ASSIGNMENTS } from "./assignments.ts";
import { COMMANDS } from "./commands.ts";
import { CREDENTIAL_FILES } from "./credential-files.ts";
import type { Finder } from "./finder.ts";
import { FORMS } from "./forms.ts";
import { HEADERS } from "./headers.ts";
import { HINTS } from "./hints.ts";
import { findMixedRuns, type Run } from "./mixed-runs.ts";
import { passwordFlagFinders } from "./password-flags.ts";
import { createPrefilter } from "./prefilter.ts";
import { PRIVATE_KEYS } from "./private-keys.ts";
import { PROSE } from "./prose.ts";
import { findRandomKeys, mayBeRandomKey } from "./random-keys.ts";
import { type Basis, MASK, type Secret, type Span } from "./secret.ts";
import { STANDARD_INPUT } from "./standard-input.ts";
import { TOKENS } from "./tokens.ts";
import { URL_PATHS } from "./url-paths.ts";
import { URLS } from "./urls.ts";
import { vendorKeyFinders } from "./vendor-keys.ts";

/** Masking a value can change how its neighbours read, so a text is searched again until nothing more is found. */
const MAX_PASSES = 4;

/**
 * The most specific come first: of two finders that report the same place, the earlier names the kind. Stored IDs, and
 * what runners and edges of different releases accept from each other, depend on these, so add no context here.
 */
const FORMATS = PRIVATE_KEYS.concat(TOKENS);
const CONTEXTS = URLS.concat(HEADERS, COMMANDS, ASSIGNMENTS, PROSE);

const findersForVendors = lazy(() => createPrefilter(vendorKeyFinders()));
const findersForIdentifier = lazy(() => createPrefilter(FORMATS.concat(CONTEXTS)));
const findersForText = lazy(() =>
  createPrefilter(
    FORMATS.concat(
      CONTEXTS,
      passwordFlagFinders(),
      ARGUMENTS,
      STANDARD_INPUT,
      CREDENTIAL_FILES,
      FORMS,
      URL_PATHS,
      HINTS,
    ),
  ),
);

/** Runs the finders, and the vendors' too if the text has any `runs` that could be a key. */
function recognise(text: string, finders: Finder[], runs: Run[]): Secret[] {
  const vendors = runs.length > 0 ? findersForVendors()(text) : [];
  if (finders.length === 0 && vendors.length === 0) return [];
  const secrets: Secret[] = [];
  const run = (finder: Finder, basis: Basis): void => {
    for (const span of finder.find(text)) secrets.push({ ...span, basis });
  };
  for (const finder of finders) if (FORMATS.includes(finder)) run(finder, "format");
  for (const finder of vendors) run(finder, "format");
  for (const finder of finders) if (!FORMATS.includes(finder)) run(finder, "context");
  return merge(secrets);
}

/** Joins spans that touch. The first names the kind. */
function merge(secrets: Secret[]): Secret[] {
  const merged: Secret[] = [];
  for (const secret of secrets.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && secret.start <= last.end) last.end = Math.max(last.end, secret.end);
    else if (secret.end > secret.start) merged.push(secret);
  }
  return merged;
}

interface Search {
  runs: Run[];
  recognised: Secret[];
}

let searches: Map<string, Search> | undefined;

/** Runs `work`, in which each text is searched once however many callers ask about it. */
export function withSharedSearches<T>(work: () => T): T {
  searches = new Map();
  try {
    return work();
  } finally {
    searches = undefined;
  }
}

function search(text: string): Search {
  let found = searches?.get(text);
  if (!found) {
    const runs = findMixedRuns(text);
    found = { runs, recognised: recognise(text, findersForText()(text), runs) };
    searches?.set(text, found);
  }
  return found.recognised.length > 0 ? { ...found, recognised: found.recognised.map((span) => ({ ...span })) } : found;
}

/** The secrets that a known format or their context shows to be secrets. Only these are evidence of anything. */
export function findRecognisedSecrets(text: string): Secret[] {
  return search(text).recognised;
}

/** The secrets in a text, sorted and not overlapping. Each span is the value alone, without its name or quotes. */
export function findSecrets(text: string): Secret[] {
  const { runs, recognised } = search(text);
  if (!runs.some(mayBeRandomKey)) return recognised;
  // Only what lies between them is judged by randomness, so that a recognised secret keeps its span and its kind.
  const rest = recognised.length === 0 ? text : replaceSpans(text, recognised, (length) => "\0".repeat(length));
  const random = findRandomKeys(rest).map((span): Secret => ({ ...span, basis: "randomness" }));
  if (random.length === 0) return recognised;
  const all = [...recognised, ...random].sort((a, b) => a.start - b.start);
  for (const [index, secret] of all.entries()) {
    const next = all[index + 1];
    if (secret.basis === "randomness" && next?.start === secret.end) {
      Object.assign(secret, { kind: next.kind, basis: next.basis });
    }
  }
  return merge(all);
}

/** The secrets in an ID, a name, a locator or a cursor. Such text is often random, and is never a command. */
export function findSecretsInIdentifier(text: string): Secret[] {
  return recognise(text, findersForIdentifier()(text), findMixedRuns(text));
}

function replaceSpans(text: string, spans: readonly Span[], replacement: (length: number) => string): string {
  let replaced = "";
  let offset = 0;
  for (const { start, end } of spans) {
    replaced += text.slice(offset, start) + replacement(end - start);
    offset = end;
  }
  return replaced + text.slice(offset);
}

/** Masks the given spans, which must be sorted and not overlap. */
export function redactSpans(text: string, secrets: readonly Span[]): string {
  return replaceSpans(text, secrets, () => MASK);
}

/** Masks every secret in a text. Redact before cutting a text short: half a token is not recognised. */
export function redact(text: string): string {
  let redacted = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const secrets = findSecrets(redacted);
    if (secrets.length === 0) break;
    redacted = redactSpans(redacted, secrets);
  }
  return redacted;
}

export function redactIdentifier(text: string): string {
  return redactSpans(text, findSecretsInIdentifier(text));
}
