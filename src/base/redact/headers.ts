import { type Finder, matchAt, scan, wordPattern } from "./finder.ts";
import type { Span } from "./secret.ts";
import { bareValue, readValue, secretIn } from "./value.ts";

const KIND = "header";
/** From a header's name to its value, in HTTP, JSON or code. */
const TO_VALUE = String.raw`(?:(?:\\{0,7}["']\]?)? ?[:=]|["'],) {0,8}(?:f?\\{0,7}["'\`])?`;
const AUTHORIZATION = new RegExp(`authorization${TO_VALUE}`, "gi");
const COOKIE = new RegExp(`cookie${TO_VALUE}`, "gi");
const BEARER = wordPattern(/Bearer {1,8}/i);

const BASIC = /: ?Basic {1,8}/g;
/** Up to the password in `auth=("user", "password")`. */
const USER_AND_PASSWORD = /auth(?: ?= ?)?\((?:["'][^"'\n]{0,80}["']|[\w.]{1,40}), ?(?=["'])/gi;

const SCHEME = /[A-Za-z][\w-]{1,23} {1,8}(?=[^\s"'|&;-])(?!https?:)/y;
const KNOWN_SCHEME = /^(?:basic|bearer|token|bot|api-?key|key|negotiate|ntlm) /i;
const CREDENTIAL = bareValue(";&|<>),}");
const PAIR_NAME = /[;,]? ?[\w.-]{1,64}=(?=[^\s=])(?!["'](?:[\s,})]|$))/y;
const PUBLIC_PAIR = /\b(?:path|domain|expires|max-age|samesite|realm|uri|qop|algorithm|signedheaders)=/i;

/** The values of a list such as `a=1; b=2`. The names are kept, since they say whose session it was. */
export function pairSecrets(text: string, offset: number): Span[] {
  const secrets: Span[] = [];
  for (let at = offset, pairs = 0; pairs < 64; pairs++) {
    const name = matchAt(text, at, PAIR_NAME);
    const value = name && (pairs === 0 || /^[;,]/.test(name)) && readValue(text, at + name.length, CREDENTIAL);
    if (!name || !value) break;
    const secret = PUBLIC_PAIR.test(name) ? undefined : secretIn(text, value, KIND);
    if (secret) secrets.push(secret);
    at = Math.max(value.next, secret?.end ?? 0);
  }
  return secrets;
}

/** Whether the text is an ordinary word, as in a sentence about headers, and not a credential. */
function isWord(text: string): boolean {
  return /^[A-Za-z][a-z]{0,14}(?:[-/][a-z]{1,14}){0,3}[.:]?$/.test(text) || /^[a-z][\w.]*\(/.test(text);
}

function authorizationSecrets(text: string, offset: number): Span | Span[] | undefined {
  const scheme = matchAt(text, offset, SCHEME) ?? "";
  const hasScheme = /^(?:[A-Za-z-]+|AWS4-[\w-]+|SCRAM-[\w-]+) +$/.test(scheme);
  const start = hasScheme ? offset + scheme.length : offset;
  if (hasScheme && matchAt(text, start, PAIR_NAME)) return pairSecrets(text, start);
  const value = readValue(text, start, CREDENTIAL);
  return value && (KNOWN_SCHEME.test(scheme) || !isWord(value.text)) ? secretIn(text, value, KIND) : undefined;
}

function bearerSecret(text: string, offset: number): Span | undefined {
  const value = readValue(text, offset, CREDENTIAL);
  return value && /^[\w.~+/=-]{12,}$/.test(value.text) && !isWord(value.text) ? secretIn(text, value, KIND) : undefined;
}

function quotedSecret(text: string, offset: number): Span | undefined {
  const value = readValue(text, offset, CREDENTIAL);
  return value && secretIn(text, value, "password");
}

/** HTTP headers with a syntax of their own. `X-Api-Key` and its like are found as assignments. */
export const HEADERS: Finder[] = [
  { cues: ["authorization"], find: (text) => scan(text, AUTHORIZATION, (end) => authorizationSecrets(text, end)) },
  { cues: ["cookie"], find: (text) => scan(text, COOKIE, (end) => pairSecrets(text, end)) },
  { cues: ["basic "], find: (text) => scan(text, BASIC, (end) => bearerSecret(text, end)) },
  {
    cues: ["auth=", "auth ", "auth("],
    find: (text) => scan(text, USER_AND_PASSWORD, (end) => quotedSecret(text, end)),
  },
  { cues: ["bearer "], find: (text) => scan(text, BEARER, (end) => bearerSecret(text, end)) },
];
