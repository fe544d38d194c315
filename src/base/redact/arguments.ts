/**
 * Secrets that a command takes as an argument. Most CLIs share a few grammars, such as `… secrets set NAME VALUE` and
 * `… login KEY`, so these are recognised whatever the program is called.
 */

import { lazy } from "../mod.ts";
import { type Finder, scan } from "./finder.ts";
import { looksLikePassword, looksLikeStrongPassword } from "./forms.ts";
import { classifyName } from "./names.ts";
import { looksGenerated } from "./randomness.ts";
import type { Span } from "./secret.ts";
import { secretIn, type Value, valueFrom } from "./value.ts";
import { type Arguments, readWords, sortWords } from "./words.ts";

/** Picks the arguments that are secret. */
type Picker = (found: Arguments) => (Value | undefined)[];

const VALUE_FLAG = /^(?:--(?:value|body|data|text|string|secret-value|secret-data|payload|content|plain-text)|-[bv])$/;
const KEY_FLAG = /^(?:-[ktaps]|--(?:key|code|pat|jwt|session|otp|access|sso-token))$/;
const VARIABLE = /^[A-Z][A-Z\d_]+$/;
/** A setting that holds the ID or version of something. */
const PUBLIC_SETTING =
  /(?:^|[_./:-])(?:ids?|uuid|sha|commit|rev|revision|version|release|hash|digest|account|project|subscription|tenant|org|zone|context|image|tag|signingkey|public\w*)$|[a-z]Id$/i;
const ENVIRONMENT_NAME = /^(?:production|preview|development|staging|prod|dev|test)$/;

function isKey({ text }: Value): boolean {
  return !/[\s@]|^[\w.-]+\.[a-z]{2,6}(?:[:/]|$)|^arn:/.test(text.slice(0, 256)) && looksGenerated(text);
}

function isKeyOrPassword(value: Value): boolean {
  return isKey(value) || looksLikePassword(value.text);
}

function valuesOf(named: [string, Value][], name: RegExp): Value[] {
  return named.flatMap(([given, value]) => (name.test(given) ? [value] : []));
}

/** The pairs, with those that are quoted whole, as in `"NAME=value"`. */
function allPairs({ pairs, operands, options }: Arguments): [string, Value][] {
  const quoted = [...operands, ...options.map(([, value]) => value)].flatMap((value): [string, Value][] => {
    const name = /^[\w./:-]{1,100}(?==[^=])/.exec(value.text)?.[0];
    return name === undefined ? [] : [[name, valueFrom(value, name.length + 1)]];
  });
  return [...pairs, ...quoted];
}

/** In a store of secrets every value is one. The first operand is its name. */
function storedSecrets(found: Arguments): Value[] {
  const [name, ...rest] = found.operands;
  const isNamed = name !== undefined && VARIABLE.test(name.text);
  const pairs = allPairs(found).filter(([key]) => !/^(?:Key|Name|type|env|app|username|title)$/.test(key));
  return [
    ...valuesOf(found.options, VALUE_FLAG),
    ...pairs.map(([, value]) => value),
    ...rest.filter(
      (value, index) =>
        !/^\w+=./.test(value.text) &&
        (isKeyOrPassword(value) ||
          (isNamed && index === 0 && (rest.length === 1 || value.quote !== "") && !ENVIRONMENT_NAME.test(value.text))),
    ),
  ];
}

/** Among settings and variables, a value is a secret if it looks like one or its name says so. */
function settings(found: Arguments): Value[] {
  const [first, ...rest] = found.operands;
  const name = valuesOf(found.options, /^--(?:name|key)$/)[0]?.text ?? first?.text ?? "";
  const given = [...valuesOf(found.options, VALUE_FLAG), ...rest].map((value): [string, Value] => [name, value]);
  return [...allPairs(found), ...given].flatMap(([key, value]) => {
    const setting = key.slice(-100);
    const isSecretName =
      setting.split(/[/:]/).some((part) => classifyName(part) !== undefined) || /token/.test(setting);
    if (/^\w+=./.test(value.text) || PUBLIC_SETTING.test(setting)) return [];
    if (found.isMarkedSecret && !ENVIRONMENT_NAME.test(value.text)) return [value];
    return isKey(value) || (isSecretName ? looksLikePassword : looksLikeStrongPassword)(value.text) ? [value] : [];
  });
}

function loginSecrets({ options, operands }: Arguments): Value[] {
  const given = operands.slice(0, 3).filter((value) => isKey(value) || looksLikeStrongPassword(value.text));
  return [...valuesOf(options, KEY_FLAG).filter(isKeyOrPassword), ...given];
}

function operand(index: number, isSecret: (value: Value) => boolean = () => true): Picker {
  return ({ operands }) => operands.slice(index, index + 1).filter(isSecret);
}

/** `command` matches up to the first argument. */
function argumentFinder(cues: string[], command: RegExp, pick: Picker): Finder {
  const pattern = lazy(() => new RegExp(String.raw`(?<=^|[^\w-]|\\n)(?:${command.source})(?=[ \t])`, "g"));
  return {
    cues,
    find(text) {
      let searched = 0;
      return scan(text, pattern(), (start) => {
        if (start < searched) return undefined;
        const { words, end } = readWords(text, start);
        searched = end;
        return pick(sortWords(words)).flatMap((value): Span | Span[] => secretIn(text, value, "argument") ?? []);
      });
    },
  };
}

export const ARGUMENTS: Finder[] = [
  argumentFinder(
    ["secret", "kv put", "kv patch", "vault write", "item ", "chamber ", "credstash ", "keyring "],
    /(?:user-)?secrets?[ :](?:set|add|put|create|update|write|store)|(?:create|set|put|add)[ -]secret|(?<=(?:vault|bao) )(?:kv (?:put|patch)|write)|op item (?:create|edit)|chamber write|credstash put|keyring set/,
    storedSecrets,
  ),
  argumentFinder(
    [
      "env ",
      "env:",
      "vars",
      "variable",
      "config ",
      "config:",
      "configure",
      "settings ",
      "settings:",
      "dotenv",
      "param",
    ],
    /(?:env|vars|variables?|config|configure|(?:app)?settings|dotenvx?|param(?:eter)?s?)[ :](?:--?set|set|add|put|create|update)|(?:composer|poetry|bundle) config/,
    settings,
  ),
  argumentFinder(
    [
      "login ",
      "auth ",
      "authenticate ",
      "authorize ",
      "authtoken ",
      "signin ",
      "-token ",
      "-key ",
      "unlock ",
      "apikey ",
      "credential",
      "service install ",
    ],
    /(?<=[\w-] |:)(?:login|signin|auth|authenticate|authorize|authtoken|(?:set|add|save)-(?:api-)?(?:token|key)|unlock|apikey|credentials? (?:reset|set|add)|service install)/,
    loginSecrets,
  ),
  argumentFinder(
    ["token ", "tokens ", "key ", "keys ", "activate ", "pro attach "],
    /(?<=[\w-] )(?:(?:api-?)?(?:tokens?|keys?) (?:set|add|save)|activate)|pro attach/,
    ({ operands, options }) => [...operands.slice(0, 3), ...valuesOf(options, VALUE_FLAG)].filter(isKey),
  ),
  argumentFinder(
    ["-password ", "passwd ", "net use "],
    /(?:set|reset|change|update)-password|(?<=user )passwd|net use/,
    ({ operands }) => operands.slice(-1).filter(({ text }) => !text.includes("\\") && looksLikePassword(text)),
  ),
  // These take nothing but a key.
  argumentFinder(
    [" login "],
    /(?:wandb|cargo) login/,
    operand(0, ({ text }) => /\d/.test(text)),
  ),
  argumentFinder(["vercel env "], /vercel env (?:add|update)/, ({ options }) => valuesOf(options, VALUE_FLAG)),
  argumentFinder(["_password ", "add_user ", "_user "], /add_user|change_password|authenticate_user/, operand(1)),
  argumentFinder(["mysqladmin "], /mysqladmin(?: -\S{1,64}(?: [^\s-]\S{0,63})??){0,6} password/, operand(0)),
  argumentFinder(["_passwd -b"], /mosquitto_passwd -b(?: -c)?/, operand(2)),
  argumentFinder(["wpa_passphrase "], /wpa_passphrase/, operand(1)),
  argumentFinder(["net user "], /net user/, operand(1)),
  argumentFinder(["alias set ", "host add "], /mc (?:alias set|config host add)/, operand(3)),
  argumentFinder(["-initial-password "], /set-initial-password/, operand(0)),
  argumentFinder(
    ["mkpasswd ", "passwd ", "obscure ", "encrypt_string ", "SecureString ", "hash-password "],
    /mkpasswd|openssl passwd|rclone obscure|encrypt_string|ConvertTo-SecureString(?: -String)?|hash-password/,
    operand(0),
  ),
  argumentFinder(["operator unseal "], /operator unseal/, operand(0)),
  argumentFinder(["oathtool "], /oathtool/, ({ operands, options }) =>
    [...operands, ...options.map(([, value]) => value)].filter(({ text }) => /^[A-Za-z\d]{16,}=*$/.test(text)),
  ),
  argumentFinder(["AUTH "], /AUTH/, ({ operands }) => operands.slice(0, 2).filter(isKeyOrPassword)),
];
