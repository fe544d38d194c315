/** Passwords that are typed into a form, by a browser tool's arguments or by a script. */

import { type Finder, scan } from "./finder.ts";
import { isHarmless } from "./harmless.ts";
import { classifyName } from "./names.ts";
import type { Span } from "./secret.ts";
import { readValue, secretIn } from "./value.ts";

const SECRET_FIELD =
  /pass(?:word|wd|code|phrase|wort)|contraseña|mot de passe|(?<![a-z])(?:pass|pwd?|pin|t?otp|2fa|mfa|cv[vc]|secret|token)(?![a-z]| (?:count|name|limit))|(?:api|access|secret|private|licen[cs]e)[ _-]?key|(?:verification|security|recovery|one-time|auth\w{0,10})[ _-]code|card[ _-]?number/i;

/** Whether a label, a selector or a description names a field that takes a secret. */
export function namesSecretField(label: string): boolean {
  return SECRET_FIELD.test(
    label
      .slice(0, 200)
      .replace(/([a-z])(?=[A-Z][a-z])/g, "$1 ")
      .replace(/pass word/i, "password"),
  );
}

/** A product's or a class's name may look like a password too, but has no such symbol. */
export function looksLikeStrongPassword(word: string): boolean {
  return /[!#$%^&*@+?]/.test(word) && looksLikePassword(word);
}

/** Whether a word mixes kinds of character as passwords do, and as names, addresses, dates and versions do not. */
export function looksLikePassword(word: string): boolean {
  if (!/^\S{8,128}$/.test(word) || isHarmless(word) || !/[A-Za-z]/.test(word)) return false;
  if (/^[\w.+-]+@[\w-]+\.[\w.-]+$|^[\w.-]+\.[a-z]{2,6}(?:[:/].*)?$|[(){}[\]`]|^[\w.-]+=./.test(word)) return false;
  const hasSymbol = /[A-Za-z\d][!#$%^&*@+?]+[A-Za-z\d]|\d[!#$%^&*@]+$|^[!#%^&*]\w/.test(word);
  const hasBothCases = /[a-z]/.test(word) && /[A-Z]/.test(word);
  return /\d/.test(word) ? hasSymbol || (hasBothCases && !word.includes("/")) : hasSymbol && hasBothCases;
}

const REACH = 300;
const VALUE_FIELD = /["'](?:text|value|Value|ParameterValue|keys|input)\\{0,7}["']: ?(?=\\{0,7}["'])/g;
const LABEL_FIELD =
  /["'](?:(element|selector|label|field|locator|placeholder|target|ref|id)|name|Name|key|Key|ParameterKey|type)\\{0,7}["']: ?\\{0,7}["']((?:[^"\\]|\\{1,7}"(?![,}])){1,160})/g;

/** In an object such as `{"element": "Password", "text": "…"}`, a sibling says what the value is. */
function findLabelledValues(text: string): Span[] {
  return scan(text, VALUE_FIELD, (end, { index }) => {
    const value = readValue(text, end);
    if (!value) return undefined;
    const before = text.slice(Math.max(0, index - REACH), index);
    const after = text.slice(value.next, value.next + REACH).split(/[{}]/, 1)[0];
    const siblings = before.slice(Math.max(before.lastIndexOf("{"), before.lastIndexOf("}")) + 1) + after;
    if (siblings.includes("SecureString")) return secretIn(text, value, "password");
    const isSecret = [...siblings.matchAll(LABEL_FIELD)].some(([, element, label = ""]) =>
      element || / /.test(label)
        ? namesSecretField(label)
        : label !== "token" && /^(?:password|secret)$/.test(classifyName(label) ?? ""),
    );
    return isSecret ? secretIn(text, value, "password") : undefined;
  });
}

const FILL =
  /(?:\.(?:fill|type|pressSequentially|press_sequentially|send_keys|sendKeys|setValue|insertText|typeText|val)\(|\.value ?= ?|\bfill_in |\b(?:browser|playwright-cli|xdotool) (?:fill|type) |\bsend (?:-- )?)/g;
const NEXT_ARGUMENT = /^(?:, ?(?:with: )?| )/;
const SELECTOR = /[^\s"'\\;&|,)]{1,128}/y;

/** `fill(selector, value)`, or `locator(selector).fill(value)`. */
function findFilledValues(script: string): Span[] {
  const text = script.replaceAll("`", "'");
  return scan(text, FILL, (end, { 0: call, index }) => {
    const first = readValue(text, end, SELECTOR);
    if (!first) return undefined;
    const gap = NEXT_ARGUMENT.exec(text.slice(first.next, first.next + 8))?.[0];
    const second = gap === undefined ? undefined : readValue(text, first.next + gap.length, SELECTOR);
    const isCommand = /^(?:browser|playwright|xdotool)/.test(call);
    const isValue = second && (second.quote || (isCommand && !second.text.startsWith("-")));
    const value = isValue ? second : first;
    if (!value.quote && !isCommand) return undefined;
    // An `expect` script sends its answer after the question, which may be a line above.
    const isAnswer = call.startsWith("send ");
    const statements = text.slice(Math.max(0, index - 120), index).split(/[;\n]|\\n/);
    const label = isValue ? first.text : statements.slice(isAnswer ? -2 : -1).join(" ");
    const typed = { ...value, text: value.text.replace(/\\{1,2}[rn]$/, "") };
    const isSecret = isAnswer
      ? /expect.*ass(?:word|phrase)/.test(label)
      : namesSecretField(label) || (isCommand ? looksLikePassword : looksLikeStrongPassword)(typed.text);
    return isSecret ? secretIn(text, typed, "password") : undefined;
  });
}

export const FORMS: Finder[] = [
  {
    cues: ["text", "value", "keys", "input"].flatMap((name) => [`${name}"`, `${name}'`, `${name}\\`]),
    find: findLabelledValues,
  },
  {
    cues: [
      ".fill(",
      ".type(",
      "equentially(",
      "keys(",
      ".setValue(",
      "Text(",
      ".val",
      "fill_in ",
      " fill ",
      " type ",
      "send ",
    ],
    find: findFilledValues,
  },
];
