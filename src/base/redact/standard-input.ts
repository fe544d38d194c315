/** Secrets that reach a command on its standard input: from `echo` or `printf`, a here-string or a here-document. */

import { type Finder, matchAt, scan, wordPattern } from "./finder.ts";
import { looksLikePassword } from "./forms.ts";
import { looksGenerated } from "./randomness.ts";
import type { Span } from "./secret.ts";
import { readValue, secretIn, type Value } from "./value.ts";
import { isFlag, readWords } from "./words.ts";

const KIND = "argument";
const REACH = 240;
const MAX_LINES = 64;

/** A command that reads a secret. */
const READER =
  /\b(?:secrets?[ :](?:versions )?(?:set|add|put|create|update|bulk|import)|(?:create|put)[ -]secret|put-parameter|env[ :](?:add|set|update|create)|(?:variables?|keys?|tokens?) set|kv put|(?:pass|gopass) (?:insert|add)|secret-tool store|keyring set|credential(?:-\w+)? (?:approve|store)|systemd-creds encrypt|kubeseal|encrypt_string|(?<!etc\/)(?:ch|smb|ht|vnc|mk|k)?passwd|cryptsetup|kinit|ssh-add|openconnect|wg pubkey|(?:bw|op|keepassxc-cli) \w+)(?![\w/.-])|^\s*(?:sudo )?(?!grep|rg|sed|awk|jq)[\w-]+(?: [\w-]+){0,2} (?:login|signin|auth)(?![\w/.-])|--[\w-]{0,24}(?:password|token|key|secret|passphrase)[\w-]{0,8}-(?:stdin|fd)|--with-(?:token|api-key)|-pass(?:in)? stdin|\bsudo(?: -\w{1,8}){0,3} -[a-z]{0,3}S/;
/** A file that holds a secret and nothing else. */
const SECRET_FILE =
  /(?:>|\btee(?: -a)?) {0,4}["']?(?:[^\s"']{0,160}[/._-])?(?:secrets\/[\w.-]{1,64}|(?:token|secret|password|(?<!etc\/)passwd|(?:pg)?pass|passphrase|pwd?|key|apikey|credentials?)(?:\.txt)?)(?![\w/.-])/i;

const PRINTER = wordPattern(/(?:echo|printf|yes)(?= )/);
/** What is printed can reach a command or a file only through one of these. */
const PASSES_ON = /(?<!\|)\|(?!\|)|(?<!2)>|<\(/;
/** A line goes on after a backslash or a pipe. */
const REST_OF_LINE = new RegExp(String.raw`(?:\| ?\n|[^\n;&\\]|\\[^n]){0,${REACH}}`, "y");
const HERE = /<<(?:(<) {0,8}|[-~]? {0,8}\\{0,3}["']?(\w{1,32})\\{0,3}["']?)/g;
const LINE = /(?:[^\n\\]|\\[^n\n]){0,8192}/y;
const LINE_BREAK = /\n|\\n/y;
/** `NAME=`, `user:` or `"name": ` before the secret. Base64 ends in `=`, and a command has spaces. */
const LABEL = /^\s*(?:export )?(?:(\w{1,64})=(?!=|$)|[a-z_][\w-]{0,31}:(?!\/)|\{?\s*\\?"[\w.-]{1,64}\\?": ?)/;
const PUBLIC_FIELD = /^(?:protocol|host|username|path|url)$/;
/** A command or a public key, which is evidence. */
const NO_PHRASE = /:\/\/| (?:-{1,2}[a-z]|[|>/]|&&)|^(?:ssh|ecdsa)-/;
const ANSWER = /^(?:y|n|yes|no|\d{1,2})$/i;

function readsSecret(commands: string): boolean {
  return commands.split("|").some((command) => READER.test(command));
}

/** The start of the pipeline that `offset` is in, from `limit` at the earliest. */
function commandBefore(text: string, offset: number, limit: number): string {
  const before = text.slice(Math.max(limit, offset - REACH), offset);
  return before.split(/[\n;&(]|\\n/).at(-1) ?? "";
}

function secretOnLine(text: string, start: number, line: string): Span | undefined {
  const [label = /^\s*/.exec(line)?.[0] ?? "", name = ""] = LABEL.exec(line) ?? [];
  const rest = line.slice(label.length).trimEnd();
  if (PUBLIC_FIELD.test(name) || ANSWER.test(rest)) return undefined;
  const at = start + label.length;
  if (/^\\?["']/.test(rest)) return secretIn(text, readValue(text, at), KIND);
  return /\s/.test(rest)
    ? undefined
    : secretIn(text, { start: at, text: rest, quote: "", next: at + rest.length }, KIND);
}

/** A value of several lines is a list of answers or settings. One of a single line may be a phrase. */
function secretsInValue(text: string, value: Value): Span[] {
  const lines = value.text.split(/(\\{1,2}n)/);
  if (lines.length === 1 && / /.test(value.text) && !LABEL.test(value.text)) {
    return NO_PHRASE.test(value.text) ? [] : [secretIn(text, value, KIND) ?? []].flat();
  }
  let offset = value.start;
  return lines.flatMap((line, index) => {
    const start = offset;
    offset += line.length;
    return (index % 2 === 0 && !/%[sb]$/.test(line) && secretOnLine(text, start, line)) || [];
  });
}

/** A file's name is weaker evidence than a command's, so only what looks like a secret is masked. */
function keepLikely(text: string, spans: Span[]): Span[] {
  return spans.filter(({ start, end }) => [looksGenerated, looksLikePassword].some((is) => is(text.slice(start, end))));
}

function findPrinted(text: string): Span[] {
  if (!PASSES_ON.test(text)) return [];
  let searched = 0;
  return scan(text, PRINTER, (start, { index }) => {
    if (start < searched) return undefined;
    const previous = searched;
    const { words, end } = readWords(text, start);
    searched = end;
    const rest = matchAt(text, end, REST_OF_LINE)?.replace(/^(?:\s|\\\n)+/, "") ?? "";
    const isPiped = rest.startsWith("|") && !rest.startsWith("||");
    const isSubstituted = text.startsWith("<(", index - 2);
    const isRead = isPiped ? readsSecret(rest) : isSubstituted && readsSecret(commandBefore(text, index - 2, previous));
    if (!isRead && !(/^[|>]/.test(rest) && SECRET_FILE.test(rest))) return undefined;
    const spans = words
      .filter((word) => !isFlag(word) && !PUBLIC_FIELD.test(word.name ?? ""))
      .flatMap(({ value }) => secretsInValue(text, value));
    return isRead ? spans : keepLikely(text, spans);
  });
}

function secretsInDocument(text: string, offset: number, delimiter: string): { spans: Span[]; end: number } {
  const spans: Span[] = [];
  let at = offset + (matchAt(text, offset, LINE)?.length ?? 0);
  for (let count = 0; count < MAX_LINES; count++) {
    const gap = matchAt(text, at, LINE_BREAK);
    if (gap === undefined) break;
    const line = matchAt(text, at + gap.length, LINE) ?? "";
    if (line.trim().replace(/["')].*/s, "") === delimiter) break;
    const span = secretOnLine(text, at + gap.length, line);
    if (span) spans.push(span);
    at += gap.length + line.length;
  }
  return { spans, end: at };
}

function findRedirected(text: string): Span[] {
  let searched = 0;
  return scan(text, HERE, (end, { index, 1: isString, 2: delimiter = "" }) => {
    if (index < searched) return undefined;
    const command = `${commandBefore(text, index, searched)} ${matchAt(text, end, REST_OF_LINE)}`;
    searched = end;
    const isRead = readsSecret(command);
    if (!isRead && !SECRET_FILE.test(command)) return undefined;
    const value = isString ? readValue(text, end) : undefined;
    const found = isString
      ? { spans: value ? secretsInValue(text, value) : [], end: value?.next ?? end }
      : secretsInDocument(text, end, delimiter);
    searched = found.end;
    return isRead ? found.spans : keepLikely(text, found.spans);
  });
}

export const STANDARD_INPUT: Finder[] = [
  { cues: ["echo ", "printf ", "yes "], find: findPrinted },
  { cues: [" <<", "<<<", "<<E", "<<'", '<<"', "<<-"], find: findRedirected },
];
