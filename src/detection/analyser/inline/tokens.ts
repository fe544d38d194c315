/** Splits Python, JavaScript, Perl, Ruby, PHP or Lua into tokens: enough to tell code from strings and comments. */
import { resolveEscapes } from "../programs/models/encodings.ts";
import type { Language } from "../state.ts";

export interface Token {
  /** A `template` is a string that interpolates; a `command` is one in backticks that a shell runs. */
  type: "name" | "string" | "template" | "command" | "taint" | "punctuation" | "line";
  text: string;
}

const NAME = /[$@%]?[A-Za-z_][\w$]*|\d[\w.]*/y;
const OPERATOR = /->|::|\?\.|=>|[=!<>]=+|\+=|\.=|\.\.|[^\s]/y;
const REGEX = /\/(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,400}\/[a-z]*/y;
const BEFORE_REGEX = /^[(,=:[!&|?{;~]$|^=>$|^return$/;

function matchAt(pattern: RegExp, source: string, index: number): string | undefined {
  pattern.lastIndex = index;
  return pattern.exec(source)?.[0];
}

/** Where the comment that starts here ends; the index itself if none does. */
function commentEnd(language: Language, source: string, index: number): number {
  const slashes = language === "javascript" || language === "php";
  const until = (closer: string): number => {
    const end = source.indexOf(closer, index + 1);
    return end < 0 ? source.length : end + (closer === "\n" ? 0 : closer.length);
  };
  if (slashes && source.startsWith("/*", index)) return until("*/");
  const opener = slashes ? "//" : language === "lua" ? "--" : "#";
  return source.startsWith(opener, index) || (index === 0 && source.startsWith("#!")) ? until("\n") : index;
}

function stringEnd(source: string, from: number, quote: string, multiline: boolean): number {
  for (let index = from; index < source.length; index++) {
    if (source[index] === "\\") index++;
    else if (source.startsWith(quote, index) || (source[index] === "\n" && !multiline)) return index;
  }
  return source.length;
}

function stringType(language: Language, quote: string, prefix: string): Token["type"] {
  if (language === "python") return /f/i.test(prefix) ? "template" : "string";
  if (language === "javascript") return quote === "`" ? "template" : "string";
  return quote === "`" ? "command" : quote === '"' && language !== "lua" ? "template" : "string";
}

export function tokenise(language: Language, source: string): Token[] {
  const tokens: Token[] = [];
  for (let index = 0; index < source.length; ) {
    const character = source[index] as string;
    const afterComment = commentEnd(language, source, index);
    if (afterComment > index) {
      index = afterComment;
    } else if (character <= " ") {
      if (character === "\n") tokens.push({ type: "line", text: "\n" });
      index++;
    } else if (character === '"' || character === "'" || character === "`") {
      const quote =
        language === "python" && source.startsWith(character.repeat(3), index) ? character.repeat(3) : character;
      const prefixed =
        language === "python" && /\w/.test(source[index - 1] ?? "") && /^[bfru]{1,2}$/i.test(tokens.at(-1)?.text ?? "");
      const prefix = prefixed ? (tokens.pop() as Token).text : "";
      const multiline = quote.length === 3 || quote === "`" || (language !== "python" && language !== "javascript");
      const end = stringEnd(source, index + quote.length, quote, multiline);
      const body = source.slice(index + quote.length, end);
      tokens.push({ type: stringType(language, quote, prefix), text: /r/i.test(prefix) ? body : resolveEscapes(body) });
      index = end + quote.length;
    } else {
      const regex =
        character === "/" && language !== "python" && BEFORE_REGEX.test(tokens.at(-1)?.text ?? ";")
          ? matchAt(REGEX, source, index)
          : undefined;
      const name = matchAt(NAME, source, index) ?? (language === "javascript" && character === "$" ? "$" : undefined);
      const text = regex ?? name ?? matchAt(OPERATOR, source, index) ?? character;
      const type = name ? "name" : character >= "\ue000" && character <= "\uf8ff" ? "taint" : "punctuation";
      if (!regex) tokens.push({ type, text });
      index += text.length;
    }
  }
  return tokens;
}
