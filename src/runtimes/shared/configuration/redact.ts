/** Makes a server's or a hook's definition fit to show. It masks more than `redact`, since settings are where keys are kept. */
import { quoteIfNeeded, shorten } from "../../../base/mod.ts";
import { classifyName, cleanText, looksLikePassword, MASK, namesSecretField } from "../../../base/redact/mod.ts";

const MAX_LENGTH = 2000;
/** Enough beyond what is shown for a secret to be recognised whole. */
const MAX_SEARCHED = MAX_LENGTH * 8;
/** How many commands deep a quoted command, such as that of `sh -c`, is searched. */
const MAX_DEPTH = 3;

const URL_IN_TEXT = /\b[a-z][\w+.-]{1,20}:\/\/[^\s"'`<>]+/gi;
/** A password may have any character, and people do not always escape it. */
const USER_AND_PASSWORD = /(?<=:\/\/)(?:[^/?#\s]*|[^/?#@:\s]*:(?!\d+(?:[/\s]|$)).*)@/;
const QUERY_VALUE = /(?<=[?&#][\w.[\]-]{1,100}=)[^&\s]+/g;
/** Some hosted servers have their key in the path. */
const LONG_SEGMENT = /(?<=[^/][/?])[\w=-]{16,}(?=[/?#]|$)/g;

const SHELL_WORD = /(?:[^\s"'\\;&|()]|\\.|"(?:\\.|[^"\\])*"|'[^']*')+/gs;
const QUOTED = /"((?:\\.|[^"\\])*)"|'([^']*)'/gs;
const JSON_FIELD = /(?<=\\{0,3}"([\w.-]{1,100})\\{0,3}"\s{0,9}:\s{0,9}\\{0,3}")[^"\\]+/g;
const POWERSHELL_VARIABLE = /(?<=\$env:\w{1,100}\s{0,9}=\s{0,9})(?:"[^"]*"|'[^']*')/gi;
const HEADER_FLAG = /^(?:-H|--headers?)$/;
const VARIABLE_FLAG = /^(?:-e|--env|env|export|set)$/;
const CREDENTIAL_NAME = /(?:bearer|cookies?|licen[cs]e|session|jwt|dsn|connection[_-]?string|^-*pat)$/i;

/** What stays in one piece however a command is taken apart. A shorter one would also be found inside other words. */
const PLAIN_WORD = /[^\s"'`;&|()<>=:@/,\\?#{}[\]$]{4,}/g;
const URL_HOST = /(?<=:\/\/(?:[^/\s]{0,200}@)?)[\w-]+(?:\.[\w-]+)+(?=(?::\d+)?(?:[/\s"';]|$))/g;
const ASSIGNED_PATH = /(?<==["']?)(?:~|\$\{?HOME\}?|\.\.?|\/(?:etc|home|Users|root|tmp|usr|var|opt))\/[\w./-]+/g;

/** Takes a flag, a variable or a field. */
function namesSecret(name: string): boolean {
  return classifyName(name) !== undefined || CREDENTIAL_NAME.test(name) || namesSecretField(name.replace(/^-+/, ""));
}

/** A long run of letters and digits, a UUID, or many letters in both cases. */
function looksLikeKey(word: string): boolean {
  if (!/\d/.test(word)) return /^[a-z]{24,}$/i.test(word) && /[a-z][A-Z]/.test(word);
  return /[a-z]/i.test(word) && /[a-z\d]{16}|^[\da-f-]{32,}$/i.test(word);
}

function maskUrl(url: string): string {
  return url.replace(USER_AND_PASSWORD, `${MASK}@`).replace(LONG_SEGMENT, (part) => (looksLikeKey(part) ? MASK : part));
}

/** Masks what the flag before a word shows to be secret. `earlier` stands before the flag. */
function maskValue(word: string, flag: string, earlier = ""): string {
  if (HEADER_FLAG.test(flag)) return word.replace(/^([^:=]*[:=]\s*)\S.*/s, `$1${MASK}`);
  if (VARIABLE_FLAG.test(flag)) return word.replace(/^(\w+=).+/s, `$1${MASK}`);
  if (/^(?:-u|--user)$/.test(flag)) return word.replace(/^([^:]{2,}:)(?!\d+$|\/\/).+/s, `$1${MASK}`);
  if (/^--[a-z-]+(?:=|$)|^-[a-z]$/.test(word)) return word;
  // Some take a header's name and its value as two words.
  if (HEADER_FLAG.test(earlier) && (earlier === "--headers" ? /^\w[\w-]*:?$/ : /^[\w-]+:$/).test(flag)) return MASK;
  if (flag === "-k") return /^[\w+=-]+$/.test(word) ? MASK : word;
  // It may also be a port, or a package with its version.
  if (flag === "-p") return looksLikePassword(word) && !/\d\.\d|@(?:\d+|latest)$/.test(word) ? MASK : word;
  return /^--?[\w.-]+$/.test(flag) && namesSecret(flag) ? MASK : word;
}

/** Masks the word at `at`, of a command's unquoted words. */
function maskWord(words: readonly string[], at: number, depth: number): string {
  const word = maskValue(words[at] ?? "", words[at - 1] ?? "", words[at - 2]);
  if (/^\w[\w-]*=*$/.test(word) && looksLikeKey(word)) return MASK;
  const [, flag, separator = "", value = ""] = /^(-[eH]|--?[\w.-]+(?==))(=?)(.+)$/s.exec(word) ?? [];
  if (flag) return flag + separator + maskWord([flag, value], 1, depth);
  const name = /^([\w.]+)=(?!=)./s.exec(word)?.[1];
  if (name && (/^[A-Z_][A-Z\d_]*$/.test(name) || namesSecret(name))) return `${name}=${MASK}`;
  if (/^[\w+.:-]+:\/\/|^\S*\?[\w.-]+=/.test(word))
    return maskUrl(word).replace(/(?<=[?&#][\w.[\]-]{1,100}=)[^&]+/g, MASK);
  if (!/\s/.test(word)) return word;
  return depth < MAX_DEPTH ? maskCommand(word, depth + 1) : MASK;
}

const quote = (word: string): string => (/[\s'"]|^$/.test(word) ? quoteIfNeeded(word) : word);

/** A word in which nothing is masked stays as it is written. */
function maskCommand(text: string, depth: number): string {
  const words = (text.match(SHELL_WORD) ?? []).map((word) =>
    word.replace(QUOTED, (_, double, single) => single ?? double.replace(/\\(?=")/g, "")),
  );
  let at = 0;
  return text.replace(SHELL_WORD, (written) => {
    const masked = maskWord(words, at, depth);
    return masked === words[at++] ? written : quote(masked);
  });
}

/** Masks what can be known without the words around it. */
function maskAnywhere(text: string): string {
  return text
    .replace(URL_IN_TEXT, (url) => maskUrl(url).replace(QUERY_VALUE, MASK))
    .replace(JSON_FIELD, (value, name) => (namesSecret(name) ? MASK : value))
    .replace(POWERSHELL_VARIABLE, MASK);
}

function maskText(text: string): string {
  return maskCommand(maskAnywhere(cleanText(text, MAX_SEARCHED)), 0);
}

function maskArgv(argv: readonly string[]): string {
  const words = argv.slice(0, MAX_LENGTH).map((word) => shorten(word, MAX_SEARCHED));
  const line = words.map((_, at) => quote(maskWord(words, at, 0))).join(" ");
  return maskAnywhere(cleanText(line, MAX_SEARCHED));
}

/** For a shell command, a URL or a prompt. The values of variables, headers and a URL's query are masked whatever they are. */
export function redactDefinition(text: string): string {
  return shorten(maskText(text), MAX_LENGTH);
}

/** A server's command, as one line. */
export function redactArgv(argv: readonly string[]): string {
  return shorten(maskArgv(argv), MAX_LENGTH);
}

/** An argument may be known as a secret only by the one before it, so each is kept only as the whole line has it. */
export function redactArguments(argv: readonly string[]): string[] {
  const line = redactArgv(argv);
  return argv.map((word) => [word, redactDefinition(word)].find((form) => line.includes(form)) ?? MASK);
}

/**
 * The words that redacting a text or a server's command takes out, to be masked in all that is derived from it. The
 * host or the file that a variable holds is not among them, since a finding has to name it.
 */
export function findMaskedWords(definition: string | readonly string[]): string[] {
  const [raw, masked] =
    typeof definition === "string"
      ? [definition, maskText(definition)]
      : [definition.slice(0, MAX_LENGTH).join(" "), maskArgv(definition)];
  const shown = masked.toLowerCase();
  const words = raw
    .slice(0, MAX_SEARCHED / 2)
    .replace(URL_HOST, " ")
    .replace(ASSIGNED_PATH, " ")
    .match(PLAIN_WORD);
  return [...new Set(words)].filter((word) => !shown.includes(word.toLowerCase()));
}
