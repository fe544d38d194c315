import { type Finder, matchAt, scan, textBefore } from "./finder.ts";
import { looksRandom } from "./harmless.ts";
import { classifyName, NAME_CUES, type NameClass, secretKind } from "./names.ts";
import type { Span } from "./secret.ts";
import { bareValue, readValue, SHELL_WORD, secretIn, type Value } from "./value.ts";

/** Matches from a cue to the end of the name. Walking back to find the start is faster than testing every word. */
const NAME_END = new RegExp(`(?:${NAME_CUES.join("|")})[\\w.-]*`, "gi");
const MAX_NAME_LENGTH = 100;

/** `=`, `:`, `:=` or `=>`, after the name's closing quote and any type annotation; not `==` or `::`. */
const OPERATOR =
  /(?:\\{0,7}["']\]?)?(?:: ?(?:string|str|String)(?= ?=))?[ \t]{0,32}(?:=>|[:?]=|=(?![=~])|:(?![:/]))[ \t]{0,32}/y;
/** Between two arguments, on a command line or in a JSON list. */
const NEXT_ARGUMENT = /(?:\\{0,7}["'], ?(?=\\{0,7}["'])|["']?[ \t]{1,8}(?:\\\n[ \t]{0,32})?)(?!["']?-)/y;
/** Kubernetes and others: `name: DB_PASSWORD`, then `value: …`. */
const VALUE_FIELD = /\\{0,7}["']?,?(?:\\n)?\s{0,32}\\{0,7}["']?value\\{0,7}["']?: ?/y;
/** Commands that take a name and then its value: `config set`, `setenv`, Dockerfile's `ENV`, PHP's `define(`. */
const SETTER =
  /(?:(?:\b|\\n)(?:set|setx|setenv|config|ENV)(?:["']?,? ?["']?--?[a-zA-Z]+){0,2}\\*["']?[ ,] ?|(?:define|[sS]etenv|setProperty|[hH]eader|\.set)\()\\*["']?$/;
/** "to set credentials explicitly" is a sentence, and "config set password x" is not. */
const SENTENCE_SET = /(?<!config|configure) set $/;

const FIELD_VALUE = bareValue(";&|<>),}");
const ELEMENT_TEXT = bareValue("<");
/** In a settings file the value is the rest of the line, even if a shell would split it. */
const REST_OF_ENV_LINE = /[^\s"'`\\]{1,128}(?=\r?\n|\\n|$)/y;
const REST_OF_SETTING_LINE = /[\w!@%^*+.?-]{1,64}(?: [\w!@%^*+.?-]{1,32}){1,11}(?=\r?\n|\\n|$)/y;
const LINE_START = /(?:^|\n|\\n)[ \t]*(?:export |- )?$/;
const LINE_END = /[ \t]{0,8}(?:\r?\n|\\n|["'#]|$)/y;
const EXPRESSION = /^[*&!]?[A-Za-z_]+(?:\??\.[A-Za-z_]\w*)*(?:[([]|\.[A-Za-z_]+!?$|\.[A-Z][A-Z\d_]+!?$)/;

function startOfName(text: string, cue: number): number {
  let start = cue;
  while (start > 0 && cue - start < MAX_NAME_LENGTH && /[\w.-]/.test(text.charAt(start - 1))) start--;
  const afterEscape = start < cue && text[start - 1] === "\\" && "nrt".includes(text.charAt(start));
  return afterEscape ? start + 1 : start;
}

/** Whether an unquoted value after `:` or ` = ` is program text or a sentence: `token: string`, `secret = load()`. */
function isCodeOrProse(text: string, value: Value, nameClass: NameClass): boolean {
  if (EXPRESSION.test(value.text)) return true;
  if (!/^[A-Za-z_]{1,24}\.?$/.test(value.text)) return false;
  if (/[a-z_](?:Token|Key|Secret|Password|_token|_key|_secret|_password)$/.test(value.text)) return true;
  if (nameClass === "password" || value.text.length >= 16) return false;
  return matchAt(text, value.next, LINE_END) === undefined;
}

function assignedValue(text: string, start: number, end: number, nameClass: NameClass): Value | undefined {
  const operator = matchAt(text, end, OPERATOR);
  if (operator === undefined) return undefined;
  const offset = end + operator.length;
  const lead = textBefore(text, start);
  if (lead.endsWith("${")) return readValue(text, start - 2);
  // `TOKEN= command` empties a variable, and in `/etc/passwd: denied` or `$TOKEN:x` nothing is assigned.
  if (operator.startsWith("= ") || (operator.startsWith(":") && /[/$]$/.test(lead))) return undefined;

  const startsLine = LINE_START.test(lead);
  if (operator === "=") {
    const isSetting = startsLine && (nameClass === "password" || /[A-Z]/.test(text.charAt(start)));
    const value = (isSetting && readValue(text, offset, REST_OF_ENV_LINE)) || readValue(text, offset, SHELL_WORD);
    return value && !value.quote && EXPRESSION.test(value.text) && !isSetting ? undefined : value;
  }
  const phrase = startsLine && nameClass === "password" && readValue(text, offset, REST_OF_SETTING_LINE);
  const value = phrase || readValue(text, offset, FIELD_VALUE);
  return value && !value.quote && isCodeOrProse(text, value, nameClass) ? undefined : value;
}

/** A value that follows its name with no operator: a flag's, a setter's, an XML element's. */
function followingValue(text: string, start: number, end: number): Value | undefined {
  if (text[start - 1] === "<" && text[end] === ">") {
    const value = readValue(text, end + 1, ELEMENT_TEXT);
    return value && text.startsWith("</", value.next) ? value : undefined;
  }
  if (/^[a-z]+$/.test(text.slice(start, end)) && SENTENCE_SET.test(textBefore(text, start))) return undefined;
  // npm writes a registry before the name: `//host/:_authToken`.
  const takesArgument = text[start] === "-" || text.startsWith(":_", start - 1) || SETTER.test(textBefore(text, start));
  const gap = (takesArgument && matchAt(text, end, NEXT_ARGUMENT)) || matchAt(text, end, VALUE_FIELD);
  return gap ? readValue(text, end + gap.length) : undefined;
}

function findNamedSecret(text: string, cue: number, end: number): Span | undefined {
  if (end - cue > MAX_NAME_LENGTH || !/[\s"'\\:=?>]/.test(text.charAt(end))) return undefined;
  const start = startOfName(text, cue);
  const name = text.slice(start, end);
  const nameClass = classifyName(name);
  if (!nameClass) return undefined;

  const value = assignedValue(text, start, end, nameClass) ?? followingValue(text, start, end);
  if (!value) return undefined;
  if (nameClass === "maybe" && !looksRandom(value.text)) return undefined;
  // A small number is a count or a switch, unless it is a password.
  if (/^\d{1,5}$/.test(value.text) && (!/passw|passc/i.test(name) || value.text.length === 1)) return undefined;
  return secretIn(text, value, secretKind(name, nameClass));
}

/** Secrets that are recognised by their name: in shell, .env, ini, YAML, JSON, XML, URL queries and flags. */
export const ASSIGNMENTS: Finder[] = [
  { cues: NAME_CUES, find: (text) => scan(text, NAME_END, (end, match) => findNamedSecret(text, match.index, end)) },
];
