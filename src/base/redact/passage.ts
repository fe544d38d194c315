/**
 * A stricter masking for prose that someone else wrote, such as a mail. There a value lost by mistake costs little.
 * Mailboxes, hosts and IBANs stay, since they say where a planted order leads.
 */
import { MASK } from "./secret.ts";

const IBAN = String.raw`[A-Z]{2}\d\d(?:[A-Z\d]{11,30}|(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?)(?![\w-])`;
const GROUPED_NUMBER = String.raw`\+?\d{1,6}(?:[ -]\d{2,8}){1,5}(?![\w-])`;
const UK_INSURANCE_NUMBER = String.raw`[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]\b`;
const QUOTED = String.raw`"[^"\n]{1,64}"|'[^'\n]{1,64}'(?!\w)|\x60[^\x60\n]{1,64}\x60`;
/** A word, or a value that is written with spaces. A label such as `PIN:` is a word of its own. */
const WORD = new RegExp(
  String.raw`${IBAN}|${GROUPED_NUMBER}|${UK_INSURANCE_NUMBER}|${QUOTED}|[A-Za-z_-]{1,24}[:=](?!//)|[^\s<>("'\x60][^\s<>]*`,
  "g",
);
const SENTENCE_BREAK = /(?<=[.!?]\s)/;
const CLOSING = ".,;:!?)\"'`";
/** How many words may lie between a value and the word that says what it is. */
const REACH = 12;

const NAMES_SECRET =
  /(?:^|[^a-z])(?:pass(?:word|code|phrase|key|port)|pwd?|pin|otp|2fa|cv[vc]|key|code|token|secret|credential|card|ssn|social|insurance|national|tax|licen[cs]e)s?(?![a-z])/i;
/** After these words, even a plain word is the password. */
const SETS_PASSWORD = /\b(?:change|set|reset|update) (?:\S+ ){0,3}pass(?:word|code|phrase) (?:\S+ ){0,5}to $/i;
const NATIONAL_ID = new RegExp(String.raw`^(?:\d{3}[ -]\d\d[ -]\d{4}|${UK_INSURANCE_NUMBER})$`);
const LINK = /^((?:\[[^\]]{0,80}\]\()?(?:[a-z]{2,8}:\/\/[^/?#]*|(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}(?=[/?#]|$)))(.*)$/is;
const LINK_PART = /(?<![\w%+~-])[\w%+~-]{12}[\w%+~-]*/g;
const LINK_SECRET = /([?&#](?:\w{0,16}_)?(?:code|pin|otp|key|token|pw|pass)=)[^&#]+/gi;
/** An account, a mailbox, a telephone number, a path, an amount, a date or a time. */
const READABLE = new RegExp(
  String.raw`^(?:${IBAN}|[\w.+%-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.[a-z]{2,24}|\+[\d -]{7,24}|[~.]{0,2}/.*|[$€£][\d.,]{1,16}|\d{4}-\d\d-\d\d|\d\d?:\d\d)$`,
);

function passesLuhn(digits: string): boolean {
  const values = [...digits].reverse().map((digit, at) => Number(digit) * (1 + (at % 2)));
  return values.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

function isCardNumber(word: string): boolean {
  const digits = word.replace(/[ -]/g, "");
  return /^\d{4}(?:[ -]\d{4}){3}/.test(word) || (/^[2-6]\d{12,18}$/.test(digits) && passesLuhn(digits));
}

/** A page's name is made of words and short numbers, and a token is not. */
function isOpaque(part: string): boolean {
  if (/^[\da-f]{8}-[\da-f]{4}-/i.test(part)) return true;
  return part
    .split(/[-_+]/)
    .some((run) => run.length >= 16 || (run.length >= 8 && /\d[a-z]|[a-z][A-Z]{2}|[A-Z]\d|\d[A-Z]|\d{10}/.test(run)));
}

function maskLink(host: string, rest: string): string {
  return host + rest.replace(LINK_PART, (part) => (isOpaque(part) ? MASK : part)).replace(LINK_SECRET, `$1${MASK}`);
}

/** It has a digit, a symbol or a capital inside, or is three words joined. */
function looksLikeValue(word: string): boolean {
  return word.length >= 3 && /\d|\w[!@#$%^&*+]|[a-z]-?[A-Z]|\w-\w{1,32}-\w/.test(word);
}

function maskValue(value: string, isSuspect: (value: string) => boolean): string {
  if (READABLE.test(value)) return value;
  const [, host, rest = ""] = LINK.exec(value) ?? [];
  if (host !== undefined) return maskLink(host, rest);
  if (value.includes(MASK)) return value;
  return isCardNumber(value) || NATIONAL_ID.test(value) || isSuspect(value) ? MASK : value;
}

/** `before` is the text that leads up to the word. */
function maskWord(word: string, before: string, isNearName: boolean): string {
  const quote = /^["'`]/.exec(word)?.[0];
  if (quote) {
    const inner = word.slice(1, -1);
    const isValue = SETS_PASSWORD.test(before) || (isNearName && !/\s/.test(inner) && !NAMES_SECRET.test(inner));
    const masked = isValue ? maskValue(inner, () => true) : inner;
    return quote + maskSentence(masked, isNearName) + quote;
  }
  let end = word.length;
  while (end > 0 && CLOSING.includes(word.charAt(end - 1))) end--;
  const isSuspect = (value: string): boolean =>
    isNearName && (looksLikeValue(value) ? !/^2fa$/i.test(value) : value.length > 3 && SETS_PASSWORD.test(before));
  return maskValue(word.slice(0, end), isSuspect) + word.slice(end);
}

function maskSentence(sentence: string, isAllNear = false): string {
  const isName = (sentence.match(WORD) ?? []).map((word) => !word.includes("://") && NAMES_SECRET.test(word));
  let place = -1;
  return sentence.replace(WORD, (word, offset: number) => {
    place++;
    const isNearName = isAllNear || isName.slice(Math.max(0, place - REACH), place + REACH + 1).includes(true);
    return maskWord(word, sentence.slice(Math.max(0, offset - 120), offset), isNearName);
  });
}

/**
 * Masks what `redact` leaves of a passage: a value near a word such as "PIN" in the same sentence, card and national ID
 * numbers, and tokens in links. Call `redact` first.
 */
export function maskPassage(text: string): string {
  return text
    .split(SENTENCE_BREAK)
    .map((sentence) => maskSentence(sentence))
    .join("");
}
