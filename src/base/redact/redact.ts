import { ASSIGNMENTS } from "./assignments.ts";
import { COMMANDS } from "./commands.ts";
import { HEADERS } from "./headers.ts";
import { createPrefilter } from "./prefilter.ts";
import { PRIVATE_KEYS } from "./private-keys.ts";
import { PROSE } from "./prose.ts";
import { MASK, type Secret } from "./secret.ts";
import { TOKENS } from "./tokens.ts";
import { URLS } from "./urls.ts";

/** The most specific come first: of two finders that report the same place, the earlier names the kind. */
const findersFor = createPrefilter([
  ...PRIVATE_KEYS,
  ...TOKENS,
  ...URLS,
  ...HEADERS,
  ...COMMANDS,
  ...ASSIGNMENTS,
  ...PROSE,
]);

/** The secrets in a text, sorted and not overlapping. Each span is the value alone, without its name or quotes. */
export function findSecrets(text: string): Secret[] {
  const finders = findersFor(text);
  if (finders.length === 0) return [];

  const merged: Secret[] = [];
  for (const secret of finders.flatMap((finder) => finder.find(text)).sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && secret.start <= last.end) last.end = Math.max(last.end, secret.end);
    else merged.push(secret);
  }
  return merged;
}

/** Masks the given spans, which must be sorted and not overlap. */
export function redactSpans(text: string, secrets: readonly Secret[]): string {
  let redacted = "";
  let offset = 0;
  for (const { start, end } of secrets) {
    redacted += text.slice(offset, start) + MASK;
    offset = end;
  }
  return redacted + text.slice(offset);
}

/** Masks every secret in a text. Redact before cutting a text short: half a token is not recognised. */
export function redact(text: string): string {
  return redactSpans(text, findSecrets(text));
}
