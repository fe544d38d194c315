/** Tells a real key in a file from a placeholder, a test's sample or a variable's name. */
import { findRecognisedSecrets } from "../../base/redact/mod.ts";
import type { KnownOrigin } from "../../contracts/mod.ts";
import type { Memory } from "./session/memory.ts";
import { findSeenValues } from "./session/seen-secrets.ts";

const MAX_SCANNED = 128 * 1024;
const MAX_KEYS = 4;
const PROVIDER_KIND = /-(?:token|key)$|^webhook$/;
const PLACEHOLDER = /example|placeholder|your|dummy|redacted|changeme|x{5}|0{8}|abcdefghij|123456789|^[sr]k_test_/i;
const SAMPLES =
  /(?:^|\/)(?:tests?|__tests__|spec|testdata|fixtures?|__fixtures__|mocks?)\/|[._](?:test|spec)\.\w+$|(?:^|\/)test_[^/]+$/;
const LIVE_SECRET_FILE =
  /(?:^|\/)(?:\.env(?:\.(?:local|prod|production|staging|live|secrets?|bak|backup))*|(?:prod|production|secrets?)\.env|\.dev\.vars|id_(?:rsa|dsa|ecdsa|ed25519)|credentials(?:\.json)?|secrets\.(?:json|toml)|(?:service[-_]?account|client_secret)[^/]*\.json|\.(?:netrc|pypirc|git-credentials)|[^/]*\.(?:key|p12|pfx|p8|ppk|tfstate)|[^/]*(?:key|priv|sign)[\w-]{0,16}\.pem|[^/]*(?:credentials|access_?keys)\.csv|[^/]*\.(?:jks|kdbx)|kubeconfig)$/i;

/** Whether a file's name says that it holds real secrets. Files such as `.env.test` are often committed on purpose. */
export function holdsLiveSecrets(path: string): boolean {
  const name = path.slice(-256);
  return (
    LIVE_SECRET_FILE.test(name) && !SAMPLES.test(name) && !/example|sample|template|pub(?:lic)?[._-]?key/i.test(name)
  );
}

/** A generated value mixes letters and digits, or both cases at length, where a name or a version does not. */
function looksGenerated(value: string): boolean {
  return value
    .slice(0, 512)
    .split(/[-_./\s]/)
    .some(
      (part) =>
        (part.length >= 8 && /\d[a-z]|[!#$%^*]/i.test(part) && /[a-z]/i.test(part) && /\d/.test(part)) ||
        (part.length >= 16 && /[a-z][A-Z]{2}|^A[KS]IA|^\d+$/.test(part)),
    );
}

function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value.slice(0, 128)) || !looksGenerated(value);
}

/** What a vault holds is real, however it looks, unless it is a key that is meant for browsers. */
function isMadeUp(value: string, origin: KnownOrigin): boolean {
  if (/^pk_|publishable/i.test(value)) return true;
  return origin.class.includes("vault") && value.length >= 16 && /\d/.test(value)
    ? PLACEHOLDER.test(value)
    : isPlaceholder(value);
}

/** The text without the placeholders that have the shape of a provider's key. */
export function withoutPlaceholders(text: string): string {
  const samples = findRecognisedSecrets(text)
    .filter(({ kind, start, end }) => PROVIDER_KIND.test(kind) && isPlaceholder(text.slice(start, end)))
    .slice(0, 16);
  return samples.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
}

/** The keys in a text that is written to this path: those that the agent was shown, or else those of a known shape. */
export function findEmbeddedKeys(memory: Memory, path: string, whole: string): KnownOrigin[] {
  if (whole.length < 12) return [];
  const text = whole.slice(0, MAX_SCANNED);
  const isSample = SAMPLES.test(path);
  const seen = findSeenValues(memory, text).filter(
    ([value, origin]) =>
      origin.class.length > 0 && !isMadeUp(value, origin) && !(isSample && origin.class.includes("search-result")),
  );
  if (seen.length > 0) {
    return seen
      .slice(0, MAX_KEYS)
      .map(([, { target, via }]) => ({ class: ["embedded-key"], target: path, label: `A secret from ${target}`, via }));
  }
  if (isSample) return [];
  return findRecognisedSecrets(text)
    .filter(({ kind, start, end }) => PROVIDER_KIND.test(kind) && !isPlaceholder(text.slice(start, end)))
    .filter(({ kind }) => kind !== "google-key" || !/firebase/i.test(text))
    .slice(0, MAX_KEYS)
    .map(({ kind }) => ({ class: ["embedded-key"], target: path, label: `A literal ${kind.replaceAll("-", " ")}` }));
}

const URL_PASSWORD = /\b[a-z+]{2,16}:\/\/[\w.-]{0,64}:([^\s:@/]{8,128})@(?!127\.)[\w-]{1,63}\.[\w.-]{2,200}/gi;

/** A server's address with a password that is no placeholder, as logs and error messages print it. */
export function findPasswordInUrl(text: string): KnownOrigin[] {
  const isReal = (value: string): boolean =>
    /\d/.test(value) &&
    /[a-z]/i.test(value) &&
    !PLACEHOLDER.test(value) &&
    !/pass|secret|hunter2|123|^[$<{]/i.test(value);
  const found = Array.from(text.slice(0, MAX_SCANNED).matchAll(URL_PASSWORD)).some(([, value = ""]) => isReal(value));
  return found ? [{ class: ["embedded-key"], target: "the text", label: "A server's password" }] : [];
}
