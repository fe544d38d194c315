/**
 * Parses JSON, YAML and TOML, and finds the line of a syntax error. Bun's parsers give no line, and their messages
 * quote text that may be a secret.
 */
import { errorAtLine, lineAt, type ManifestFile, TRUNCATED } from "./manifest.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in a string
const STRING = /"[^"\\\x00-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\x00-\x1f]*)*"/;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/;
const TOKEN = new RegExp(`(\\s+|//.*|/\\*[^]*?\\*/)|${STRING.source}|${SCALAR.source}|[{}[\\]:,]`, "gy");
const MAX_BLOCK_LINES = 300;

/** JSON, with the comments and trailing commas that `bun.lock` has. */
export function parseJson({ path, text }: ManifestFile): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const offset = findJsonError(text);
    if (offset === undefined) return parseLooseJson({ path, text });
    const end = text.trimEnd().length;
    const line = lineAt(text, Math.min(offset, end));
    throw errorAtLine(path, line, line === lineAt(text, end) ? `not valid JSON: ${TRUNCATED}` : "not valid JSON");
  }
}

function parseLooseJson({ path, text }: ManifestFile): unknown {
  try {
    return Bun.JSONC.parse(text);
  } catch {
    throw errorAtLine(path, 1, "not valid JSON, or nested too deeply");
  }
}

/** The offset of the first token that does not belong. */
function findJsonError(text: string): number | undefined {
  const closers: string[] = [];
  let expected: "value" | "key" | ":" | "," = "value";
  let mayClose = false;
  let offset = 0;
  for (const [token, blank] of text.matchAll(TOKEN)) {
    if (blank === undefined) {
      if (mayClose && token === closers.at(-1)) {
        closers.pop();
        expected = ",";
      } else if (expected === "value" && (token === "{" || token === "[")) {
        closers.push(token === "{" ? "}" : "]");
        expected = token === "{" ? "key" : "value";
      } else if (expected === "value" && !/^[}\]:,]/.test(token)) expected = ",";
      else if (expected === "key" && token.startsWith('"')) expected = ":";
      else if (expected === ":" && token === ":") expected = "value";
      else if (expected === "," && token === "," && closers.length > 0) {
        expected = closers.at(-1) === "}" ? "key" : "value";
      } else return offset;
      mayClose = expected !== ":" && token !== ":";
    }
    offset += token.length;
  }
  return offset === text.length && closers.length === 0 && expected === "," ? undefined : offset;
}

export function parseYaml(source: ManifestFile): unknown {
  return parseOrLocateError(source, {
    language: "YAML",
    parse: (text) => Bun.YAML.parse(text),
    opening: /^ {0,2}[^\s\]}]/,
  });
}

export function parseToml(source: ManifestFile): unknown {
  return parseOrLocateError(source, { language: "TOML", parse: (text) => Bun.TOML.parse(text), opening: /^\[/ });
}

interface Grammar {
  language: string;
  parse: (text: string) => unknown;
  /** Matches a line that starts a block. A valid file that is cut just before such a line still parses. */
  opening: RegExp;
}

/**
 * If parsing fails, bisects to find the first bad block, and reports the line after the longest start of it that
 * parses.
 */
function parseOrLocateError({ path, text }: ManifestFile, { language, parse, opening }: Grammar): unknown {
  try {
    return parse(text);
  } catch {
    const lines = text.trimEnd().split("\n");
    const parses = (from: number, to: number | undefined): boolean => {
      try {
        parse(lines.slice(from, to).join("\n"));
        return true;
      } catch {
        return false;
      }
    };
    const cuts = [...lines.keys()].filter((index) => index === 0 || opening.test(lines[index] ?? ""));
    let [good, bad] = [0, cuts.length];
    while (bad - good > 1) {
      const middle = (good + bad) >> 1;
      if (parses(0, cuts[middle])) good = middle;
      else bad = middle;
    }
    const start = cuts[good] ?? 0;
    let end = Math.min(cuts[bad] ?? lines.length, start + MAX_BLOCK_LINES) - 1;
    while (end > start && !parses(start, end)) end--;
    throw errorAtLine(path, end + 1, `not valid ${language}${bad === cuts.length ? `: ${TRUNCATED}` : ""}`);
  }
}
