/**
 * Redaction that also masks secops's own configured secrets. It is used for text to and from a model, and for
 * deliveries.
 */
import { join } from "node:path";
import { shorten } from "../mod.ts";
import { MASK, redact } from "../redact/mod.ts";
import type { Config } from "./config.ts";
import { readEnvFile } from "./env-file.ts";

export type Scrub = (text: string) => string;

const SECRET_SETTING = /^SECOPS_\w*(?:TOKEN|SECRET|PASSWORD|(?:NOTIFY|WEBHOOK|DISCLOSURE)_URL)$/;
/** Anything shorter would mask ordinary words. */
const MIN_SECRET_LENGTH = 6;

/** A token setting may list several, each with a label. */
function secretsIn(name: string, value: string): string[] {
  const inUrl = name.endsWith("_URL") ? [URL.parse(value)?.password ?? ""] : [];
  if (!SECRET_SETTING.test(name)) return inUrl;
  const tokens = name.endsWith("_TOKEN") ? value.split(/[\s,]+/).map((item) => item.slice(item.indexOf(":") + 1)) : [];
  return [value.trim(), ...inUrl, ...tokens];
}

/** Whether a setting is a secret, or has one in it. */
export function holdsSecret(name: string, value: string): boolean {
  return secretsIn(name, value).some(Boolean) || redact(`${name}=${value}`) !== `${name}=${value}`;
}

/** Masks what the redactor knows by its shape, and our own configured secrets, which may have any shape. */
export function createScrubber(config: Config): Scrub {
  const secrets = [...Object.entries(config.env), ...readEnvFile(join(config.dataDir, "secops.env"))]
    .flatMap(([name, value]) => (name.startsWith("SECOPS_") && value ? secretsIn(name, value) : []))
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length);
  if (secrets.length === 0) return redact;
  // Letter case is ignored, since a secret inside an ID may have been normalised.
  const whole = new RegExp(secrets.map((secret) => RegExp.escape(secret)).join("|"), "gi");
  // A summary that was cut short when it was stored may end in the first part of one.
  const maskCut = (word: string): string => {
    for (let start = 0; start < word.length - MIN_SECRET_LENGTH; start++) {
      if (secrets.some((secret) => secret.startsWith(word.slice(start, -1)))) return `${word.slice(0, start)}${MASK}…`;
    }
    return word;
  };
  return (text) => {
    const masked = redact(text.replace(whole, MASK));
    return masked.includes("…") ? masked.replace(/[^\s…]{1,256}…/g, maskCut) : masked;
  };
}

/** Redacts before it shortens, since half of a secret would no longer be recognised. */
export function scrubAndShorten(scrub: Scrub, text: string, length: number): string {
  return shorten(scrub(text), length);
}
