/** Splits JSON that arrives in pieces into tokens. Unlike the libraries, it allows comments and never holds a huge string. */
import { SecopsError } from "../mod.ts";
import { PARSE_LIMITS } from "./budget.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in a string
const STRING_START = /"[^"\\\x00-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\x00-\x1f]*)*/y;
const BLANK = /\s+|\/\/.*\n|\/\*[\s\S]*?\*\//y;
const WORD = /[\w.+-]{1,1000}/y;
const LITERAL = /^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)$/;
const UNFINISHED_ESCAPE = /^(?:\\(?:u[\da-fA-F]{0,3})?)?$/;

export class JsonSyntaxError extends SecopsError {
  override name = "JsonSyntaxError";

  /** The text is never quoted, since it may be a secret. */
  constructor(
    readonly line: number,
    readonly isCutShort = false,
  ) {
    super(isCutShort ? "not valid JSON: it is cut short" : "not valid JSON");
  }
}

export interface JsonTokenizer {
  write(text: string): void;
  /** Returns false if the text ends inside a token. */
  end(): boolean;
  /** An error at the current token. */
  error(isCutShort?: boolean): JsonSyntaxError;
}

/** A token is a punctuation mark, or a scalar's JSON. A string past the limit loses its end. */
export function createJsonTokenizer(onToken: (token: string) => void): JsonTokenizer {
  let [text, at, linesBefore] = ["", 0, 0];
  /** What earlier pieces held of an unfinished string. */
  let held = "";

  const endOf = (pattern: RegExp): number => {
    pattern.lastIndex = at;
    return pattern.test(text) ? pattern.lastIndex : at;
  };

  function countLines(): number {
    let count = linesBefore;
    for (let next = text.indexOf("\n"); next >= 0 && next < at; next = text.indexOf("\n", next + 1)) count++;
    return count;
  }

  const error = (isCutShort = false): JsonSyntaxError => new JsonSyntaxError(countLines() + 1, isCutShort);

  /** Returns what the next piece must be joined to. */
  function scan(): string {
    while (at < text.length) {
      const first = text.charAt(at);
      let end = at + 1;
      if ("{}[]:,".includes(first)) onToken(first);
      else if (first === '"') {
        end = endOf(STRING_START);
        if (text[end] !== '"') return holdString(end);
        onToken(held === "" ? text.slice(at, end + 1) : `"${held}${text.slice(at + 1, end)}"`);
        held = "";
        end++;
      } else if (first === "/" || first <= " " || /\s/.test(first)) {
        end = endOf(BLANK);
        if (end === at) return holdComment();
      } else {
        end = endOf(WORD);
        const word = text.slice(at, end);
        if (end === text.length) return word;
        if (!LITERAL.test(word)) throw error();
        onToken(word);
      }
      at = end;
    }
    return "";
  }

  function holdString(end: number): string {
    if (!UNFINISHED_ESCAPE.test(text.slice(end))) throw error();
    if (held.length < PARSE_LIMITS.stringLength) held += text.slice(at + 1, end);
    return `"${text.slice(end)}`;
  }

  function holdComment(): string {
    const start = text.slice(at, at + 2);
    if (!["/", "//", "/*"].includes(start)) throw error();
    const mayEnd = text.length > at + 2 && text.endsWith("*");
    at = text.length;
    return mayEnd ? `${start}*` : start;
  }

  function write(piece: string): void {
    text += piece;
    const rest = scan();
    [linesBefore, text, at] = [countLines(), rest, 0];
  }

  return {
    write,
    error,
    end() {
      if (LITERAL.test(text) || text.startsWith("//")) write("\n");
      return text === "";
    },
  };
}
