/** Picks, from what the redactor finds in a text, the credentials that someone would have to revoke. */
import { CUT_MARK } from "../../base/mod.ts";
import {
  classifyName,
  findRecognisedSecrets,
  findSecrets,
  looksGenerated,
  type Secret,
} from "../../base/redact/mod.ts";
import { AWS_ID, awsPart, findUnnamedSecretKeys, isPublicKeyId } from "./aws.ts";
import type { FoundValue } from "./found-value.ts";
import { isChosenSecret, isPlaceholder, isPublicJwt, isSpelledOut } from "./placeholders.ts";
import { findPrivateKeys } from "./private-keys.ts";
import { basicPassword, withoutEscapes, withoutPunctuation } from "./spelling.ts";

const MAX_PER_TEXT = 1000;
const MAX_RANDOM = 8;
const LEAD_LENGTH = 100;
const SAME_OBJECT = 500;
/** Private keys are read apart. */
const SKIPPED_KINDS = new Set(["private-key", "password-hash", "posthog-project"]);
const NAME = /(?:^|\\[nrt]|[^\w.\\-])-{0,2}([A-Za-z_][\w.-]{1,63})\\*["']?\]?[ \t]*(?::=|=>|[=:])[ \t]*\\*["'`]?$/;
const SETTING = /(?:^|[\s"'→:]|\\n)[A-Z][A-Z\d_]+=\\?["']?$|:\/\/[\w.-]*:$/;
/** Good for one request or one picture. Azure's shared access signature is the exception. */
const PUBLIC_LINK = /(?:signature|[?&](?:code|sig)|Credential|\.(?:svg|png)\?token)=$/i;
const SESSION_COOKIE = /sess|sid$|auth|token|login|jwt/i;
/** A prefix that says what an unknown vendor's generated value is. */
const KEY_PREFIX = /^(?:[a-z\d]{2,12}[_-])?(?:sk|secret|pat|api|key|tok|token)[_-]/;
const MASKED = /(?<![\w-])[\w+/-]{6}…[\w+/=-]{4}(?![\w-])/g;
const MASKED_KINDS: [kind: string, start: RegExp][] = [
  ["aws-access-key", /^A[KS]IA/],
  ["github-token", /^gh[pousr]_|^github/],
  ["anthropic-key", /^sk-ant/],
  ["openai-key", /^sk-/],
  ["slack-token", /^xox/],
];

function leadOf(text: string, start: number): string {
  const lead = text.slice(Math.max(start - LEAD_LENGTH, 0), start);
  return lead.slice(lead.lastIndexOf("\n") + 1);
}

function nameBefore(lead: string): string | undefined {
  return NAME.exec(lead)?.[1];
}

/** A name is stored, so it must be one that holds secrets, and not a user's name or a part of another value. */
function found(kind: string, { value, spelling, start, name }: Omit<FoundValue, "kind" | "part">): FoundValue {
  const isShown = name !== undefined && classifyName(name) !== undefined && !looksGenerated(name);
  return {
    value,
    spelling,
    start,
    name: isShown ? name : undefined,
    ...(awsPart(kind, value, name) ?? { kind, part: "main" }),
  };
}

/** Firebase's and Maps' keys stand in every page that uses them. */
function isBrowserKey(text: string, start: number): boolean {
  const lead = leadOf(text, start);
  if (/firebase|maps\.googleapis\.com\/maps\/api\/js/i.test(lead)) return true;
  const near = text.slice(Math.max(start - SAME_OBJECT, 0), start + SAME_OBJECT);
  return nameBefore(lead) === "apiKey" && near.includes("authDomain");
}

function isRealKey(kind: string, { value, start }: Pick<FoundValue, "value" | "start">, text: string): boolean {
  if (kind === "jwt") return !isPublicJwt(value);
  if (kind === "aws-access-key") return AWS_ID.test(value);
  if (kind === "google-key" && isBrowserKey(text, start)) return false;
  return !isSpelledOut(value);
}

function readSecret(text: string, { start, end, kind, basis }: Secret): FoundValue | undefined {
  const spelling = text.slice(start, end);
  const isCut = ["…", "...", "**", CUT_MARK].some((mark) => text.startsWith(mark, end));
  const lead = leadOf(text, start);
  const basic = /basic +$|auth\\*"?: ?\\*"$/i.test(lead) ? basicPassword(spelling) : undefined;
  const value = withoutPunctuation(basic ?? withoutEscapes(spelling));
  if (isCut || SKIPPED_KINDS.has(kind) || isPlaceholder(value)) return undefined;
  const place = { value, spelling, start, name: nameBefore(lead) };
  if (basis === "format") return isRealKey(kind, place, text) ? found(kind, place) : undefined;
  if (basis === "randomness") return KEY_PREFIX.test(value) ? found("secret", place) : undefined;

  if (PUBLIC_LINK.test(lead) && !/[?&]s[vpe]=.*&sig=$/.test(lead)) return undefined;
  const isCookie = kind === "header" && /cookie/i.test(lead);
  if (isCookie && !SESSION_COOKIE.test(place.name ?? "")) return undefined;
  if (kind === "aws-secret-key" && /^[A-Za-z\d+/]{40}$/.test(value)) return found(kind, place);
  const isPassword = kind === "password" || basic !== undefined;
  const isSetting = SETTING.test(lead);
  if (!isChosenSecret(value, { name: place.name, isPassword: isPassword || kind === "argument", isSetting }))
    return undefined;
  return found(kind === "aws-secret-key" ? kind : isCookie ? "cookie" : isPassword ? "password" : "secret", place);
}

/** Placeholders and repeats do not count towards the limit, so a log that is full of them hides nothing. */
function readSecrets(text: string, spans: readonly Secret[]): FoundValue[] {
  const values = new Map<string, FoundValue>();
  for (const span of spans) {
    const value = readSecret(text, span);
    if (!value) continue;
    // The parts of an AWS key are grouped by where they stand.
    const key = value.part === "main" ? `${value.name} ${value.spelling}` : `${value.start}`;
    if (!values.has(key)) values.set(key, value);
    if (values.size === MAX_PER_TEXT) break;
  }
  return [...values.values()];
}

/** OpenClaw masks a key when it stores a transcript, and leaves its two ends. */
function findMasked(text: string): FoundValue[] {
  return Array.from(text.matchAll(MASKED)).flatMap(({ 0: value, index: start }) => {
    const lead = leadOf(text, start);
    const name = nameBefore(lead);
    const isNamed = /bearer $/i.test(lead) || (name !== undefined && classifyName(name) !== undefined);
    const kind = MASKED_KINDS.find(([, prefix]) => prefix.test(value))?.[0] ?? (isNamed ? "secret" : undefined);
    const isSample = /^AKIAIO…MPLE|^wJalrX…EKEY|x{4}$|here$|^your/i.test(value);
    return kind && !isSample ? { ...found(kind, { value, spelling: value, start, name }), isMasked: true } : [];
  });
}

export interface FindOptions {
  /** Also judges values by their randomness, which the analyser does for a prompt or a call anyway. */
  isTyped: boolean;
  /** The runtime masks secrets when it stores them. */
  hasMasks: boolean;
}

export function findCredentials(text: string, { isTyped, hasMasks }: FindOptions): FoundValue[] {
  const masked = hasMasks && text.includes("…") ? findMasked(text) : [];
  const spans = (isTyped ? findSecrets : findRecognisedSecrets)(text);
  const privateKeys = /PRIVATE KEY|Private-Lines/.test(text) ? findPrivateKeys(text, spans).slice(0, MAX_PER_TEXT) : [];
  if (spans.length === 0) return [...masked, ...privateKeys];
  const named = readSecrets(text, spans);
  const secretKeys = findUnnamedSecretKeys(text, named);
  const values = [...named.filter(({ value }) => !secretKeys.some((key) => key.value === value)), ...secretKeys];
  const hasSecretKey = values.some(({ part }) => part === "aws-secret");
  return [
    ...masked,
    ...privateKeys,
    ...values.filter(({ part, start }) => part !== "aws-id" || hasSecretKey || !isPublicKeyId(leadOf(text, start))),
  ];
}

/** The values that only look generated. One of them may turn out to be a secret when another session is read. */
export function findRandomValues(text: string): string[] {
  return findSecrets(text)
    .filter(({ basis }) => basis === "randomness")
    .slice(0, MAX_RANDOM)
    .map(({ start, end }) => withoutEscapes(text.slice(start, end)));
}

/** A text that is one generated value and nothing else, as a token's file is. */
export function findLoneKey(text: string): FoundValue | undefined {
  const value =
    text.length < 300 ? /^\s*(?:1[\t→:] ?)?([\w+/=.~-]{16,})\s*(?:2[\t→:]\s*)?$/.exec(text)?.[1] : undefined;
  const isKey =
    value !== undefined &&
    looksGenerated(value) &&
    !isPlaceholder(value) &&
    isChosenSecret(value, { isPassword: false });
  return isKey ? found("secret", { value, spelling: value, start: 0 }) : undefined;
}

/** A lone key has the name that its call asked for, as in `printenv NAME` or `aws configure get NAME`. */
export function nameLoneKey(key: FoundValue, command: string): FoundValue {
  return found(key.kind, { ...key, name: /\s["$]*([A-Za-z]\w{2,63})"?$/.exec(command)?.[1] });
}

/** What was typed into a field that takes a secret. */
export function typedPassword(spelling: string): FoundValue | undefined {
  const value = withoutPunctuation(withoutEscapes(spelling));
  const isReal = !isPlaceholder(value) && isChosenSecret(value, { isPassword: true });
  return isReal ? found("password", { value, spelling, start: 0 }) : undefined;
}
