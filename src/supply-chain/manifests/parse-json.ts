/** Parses JSON, and finds the line of a syntax error. The built-in parser gives none, and quotes text that may be a secret. */
import { cannotRead } from "../../base/files/mod.ts";
import { createJsonStream, JsonSyntaxError, prune, type Shape } from "../parsing/mod.ts";
import { errorAtLine, lineAt, type ManifestFile, TRUNCATED, truncatedError } from "./manifest.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in a string
const STRING = /"[^"\\\x00-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\x00-\x1f]*)*"/;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/;
const TOKEN = new RegExp(`(\\s+|//.*|/\\*[^]*?\\*/)|${STRING.source}|${SCALAR.source}|[{}[\\]:,]`, "gy");

/** The needed parts of a JSON file. It may have trailing commas as `bun.lock` does, and a small one may have comments. */
export function parseJson(source: ManifestFile, shape: Shape): unknown {
  const { path, head, length, budget } = source;
  return head.length === length ? prune(parseSmallJson(path, head), shape, budget) : parseLargeJson(source, shape);
}

function parseLargeJson(source: ManifestFile, shape: Shape): unknown {
  const stream = createJsonStream(shape, source.budget);
  try {
    for (const chunk of source.chunks()) stream.write(chunk);
    const documents = stream.end();
    if (documents.length > 1) throw cannotRead(source.path, "it holds more than one JSON document");
    return documents[0];
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    if (error.isCutShort) throw truncatedError(source, "not valid JSON");
    throw errorAtLine(source.path, lineAtByte(source, error.offset), "not valid JSON");
  }
}

function lineAtByte(source: ManifestFile, offset: number): number {
  let [line, remaining] = [1, offset];
  for (const chunk of source.chunks()) {
    const before = Buffer.from(chunk).toString("latin1", 0, remaining);
    line += lineAt(before, before.length) - 1;
    remaining -= before.length;
    if (remaining <= 0) break;
  }
  return line;
}

function parseSmallJson(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const offset = findJsonError(text);
    if (offset === undefined) return parseLooseJson(path, text);
    const end = text.trimEnd().length;
    const line = lineAt(text, Math.min(offset, end));
    throw errorAtLine(path, line, line === lineAt(text, end) ? `not valid JSON: ${TRUNCATED}` : "not valid JSON");
  }
}

function parseLooseJson(path: string, text: string): unknown {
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
