/** Reads a runtime's settings without ever failing, and keeps track of what was looked at and what was unreadable. */
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { decodeText, describeFileError, describeParseError, readFileWithin } from "../../../base/files/mod.ts";
import { explainTooManyValues } from "../../../base/large-json/mod.ts";
import { codeOf, type Fields, isFields, parseJson } from "../../../base/mod.ts";
import { isNotFound } from "../stream/read-errors.ts";

const ABSENT = "";

/** Changes when the file, or the list of a folder's entries, does. */
export function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.isDirectory() ? "d" : "f"}${stats.ino}:${stats.size}:${stats.ctimeMs}` : ABSENT;
  } catch (error) {
    return isNotFound(error) || path.includes("\0") ? ABSENT : codeOf(error);
  }
}

/** Whether reading the same places again would give the same result. It costs one `stat` for each path. */
export function isUnchanged(stamps: Iterable<[path: string, stamp: string]>): boolean {
  for (const [path, stamp] of stamps) if (stampOf(path) !== stamp) return false;
  return true;
}

function parseJsonWithComments(text: string): unknown {
  const problem = explainTooManyValues(text);
  if (problem) throw new Error(problem);
  const errors: ParseError[] = [];
  const value = parseJson(text) ?? parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value === undefined ? {} : value;
  const line = text.slice(0, first.offset).split("\n").length;
  throw new Error(`line ${line}: not valid JSON (${printParseErrorCode(first.error)})`);
}

function parseToml(text: string): unknown {
  try {
    return Bun.TOML.parse(text);
  } catch (cause) {
    // The parser's own message may quote a secret.
    const line = Number.parseInt(describeParseError(text, Bun.TOML.parse, cause), 10);
    throw new Error(`line ${line}: not valid TOML`, { cause });
  }
}

export class SettingsFiles {
  /** The cause, by path. */
  readonly unread = new Map<string, string>();
  readonly #stamps: Map<string, string>;

  constructor(stamps: Map<string, string>) {
    this.#stamps = stamps;
  }

  #stamp(path: string): string {
    const stamp = this.#stamps.get(path) ?? stampOf(path);
    this.#stamps.set(path, stamp);
    return stamp;
  }

  exists(path: string): boolean {
    return this.#stamp(path) !== ABSENT;
  }

  /** For a folder that other work changes all the time. Only its coming into being counts as a change. */
  hasFolder(path: string): boolean {
    return stampOf(path).startsWith("d") || this.isFolder(path);
  }

  isFolder(path: string): boolean {
    return this.#stamp(path).startsWith("d");
  }

  /** Undefined if the path is missing or `read` throws. */
  attempt<Value>(path: string, read: () => Value): Value | undefined {
    try {
      return this.exists(path) ? read() : undefined;
    } catch (error) {
      this.unread.set(path, error instanceof RangeError ? "it is nested too deeply" : describeFileError(error));
      return undefined;
    }
  }

  text(path: string): string | undefined {
    return this.attempt(path, () => decodeText(readFileWithin(path)));
  }

  /** TOML or JSON with comments, by the file's name. Empty if it is missing or unreadable. */
  settings(path: string): Fields {
    const text = this.text(path);
    if (text === undefined) return {};
    const settings = this.attempt(path, () => {
      const value = path.endsWith(".toml") ? parseToml(text) : parseJsonWithComments(text);
      if (!isFields(value)) throw new Error("it does not hold an object");
      return value;
    });
    return settings ?? {};
  }

  /** For a folder that other work changes all the time. A new entry does not count as a change. */
  listBusy(folder: string, pattern: RegExp): string[] {
    return new SettingsFiles(new Map()).list(folder, pattern);
  }

  /** The sorted paths of a folder's entries, without the hidden ones. A file has none. */
  list(folder: string, pattern = /^/): string[] {
    const names = this.#stamp(folder).startsWith("f") ? [] : (this.attempt(folder, () => readdirSync(folder)) ?? []);
    return names.sort().flatMap((name) => (name.startsWith(".") || !pattern.test(name) ? [] : join(folder, name)));
  }
}
