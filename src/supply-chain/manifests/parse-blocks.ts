/**
 * Parses the YAML and TOML of lockfiles. Bun's parsers take up to 50 times the size of their input, so a large file is
 * parsed a few entries at a time. They also give no line for an error, and quote text that may be a secret.
 */

import { collectGarbageEagerly } from "../../base/memory/mod.ts";
import { type Fields, isFields, MIB } from "../../base/mod.ts";
import { PARSE_LIMITS, prune, type Shape, unpack } from "../../base/parsing/mod.ts";
import { checkEntryCount, errorAtLine, type ManifestFile, TRUNCATED } from "./manifest.ts";
import { readLines } from "./read-file.ts";

/** A piece ends before the next entry once it has reached either of these. */
const PIECE = { length: MIB / 8, tokens: 5000 };
/** So one entry may be about this large. */
const MAX_PIECE = { length: 4 * MIB, tokens: 150_000 };
const MAX_BLOCK_LINES = 300;
const TOKEN = /[,[{=]|[:?-](?:\s|$)/g;

interface Grammar {
  language: string;
  parse(text: string): unknown;
  /** Matches a line that starts a block. A valid file that is cut just before such a line still parses. */
  opening: RegExp;
  /** Makes `parents` the lines that `line` is under, and itself. Says whether those lines alone can start a piece. */
  follow(parents: string[], line: string): boolean;
  countTokens(line: string): number;
}

interface Piece {
  lines: string[];
  firstLine: number;
  startsDocument: boolean;
  length: number;
  tokens: number;
}

function countMatches(text: string, pattern: RegExp): number {
  let count = 0;
  pattern.lastIndex = 0;
  while (pattern.test(text)) count++;
  return count;
}

const YAML: Grammar = {
  language: "YAML",
  parse: (text) => Bun.YAML.parse(text),
  opening: /^ {0,2}[^\s\]}]/,
  follow(parents, line) {
    const indent = line.search(/[^ ]/);
    if (!/^ *[^\s#]/.test(line)) return false;
    while ((parents.at(-1)?.search(/[^ ]/) ?? -1) >= indent) parents.pop();
    const isKey = /^ *[^\s[\]{}:?-].*:(?: |$)/.test(line);
    const isInTable = parents.every((parent) => /^ *[^\s?-].*:\s*$/.test(parent));
    if (parents.length <= PARSE_LIMITS.depth) parents.push(line);
    return isKey && isInTable;
  },
  countTokens: (line) => 1 + countMatches(line, TOKEN),
};

const TOML: Grammar = {
  language: "TOML",
  parse: (text) => Bun.TOML.parse(text),
  opening: /^\[/,
  follow(parents, line) {
    const header = /^\[/.test(line) ? line : parents[0];
    parents.length = 0;
    // Before 1.3, Poetry listed the files of every package in this one table.
    const isFileList = header?.trim() === "[metadata.files]" && header !== line;
    if (header !== undefined && header !== line) parents.push(header);
    parents.push(line);
    return isFileList ? /^[\w"][^=]* = \[/.test(line) : /^\[\[\w+\]\]\s*$/.test(line);
  },
  // Each part of a dotted key is a table. Only the dots in a plain string are known to be something else.
  countTokens: (line) =>
    1 + countMatches(line, TOKEN) + countMatches(/['\\#]|"""/.test(line) ? line : line.replace(/"[^"]*"/g, ""), /\./g),
};

/** The needed parts of each document. */
export function parseYaml(source: ManifestFile, shape: Shape): Fields[] {
  return parsePieces(source, shape, YAML);
}

export function parseToml(source: ManifestFile, shape: Shape): Fields {
  return parsePieces(source, shape, TOML)[0] ?? {};
}

function parsePieces(source: ManifestFile, shape: Shape, grammar: Grammar): Fields[] {
  const documents: Fields[] = [];
  for (const piece of splitPieces(source, grammar)) {
    const parsed = parsePiece(source, piece, grammar);
    if (parsed === null || parsed === undefined) continue;
    const needed = prune(parsed, shape, source.budget);
    const document = piece.startsDocument ? undefined : documents.at(-1);
    source.budget.spend();
    if (!document) documents.push(isFields(needed) ? needed : {});
    else if (isFields(needed)) merge(document, needed, shape);
    if (piece.tokens > 1000) collectGarbageEagerly();
  }
  return documents;
}

function merge(document: Fields, piece: Fields, shape: Shape | undefined): void {
  for (const [key, value] of Object.entries(piece)) {
    const member = shape?.member(key);
    if (key === "__proto__") continue;
    if (!Object.hasOwn(document, key)) {
      document[key] = value;
      continue;
    }
    const [before, after] = [document[key], value].map(member?.isPacked ? unpack : (one) => one);
    if (Array.isArray(before) && Array.isArray(after)) {
      for (const item of after) before.push(item);
      checkEntryCount(before.length);
      document[key] = before;
    } else if (isFields(before) && isFields(after)) {
      merge(before, after, member);
      document[key] = before;
    } else document[key] = value;
  }
}

function* splitPieces(source: ManifestFile, grammar: Grammar): Generator<Piece> {
  let piece: Piece = { lines: [], firstLine: 1, startsDocument: true, length: 0, tokens: 0 };
  const parents: string[] = [];
  for (const [number, line] of readLines(source)) {
    const startsDocument = grammar === YAML && /^---(?:\s|$)/.test(line);
    const isFull = piece.length > PIECE.length || piece.tokens > PIECE.tokens;
    const standsAlone = grammar.follow(parents, line);
    if (startsDocument || (isFull && standsAlone)) {
      yield piece;
      const lines = parents.slice(0, -1);
      piece = { lines, firstLine: number - lines.length, startsDocument, length: 0, tokens: 0 };
    }
    piece.lines.push(line);
    piece.length += line.length;
    if (!line.startsWith("#")) piece.tokens += grammar.countTokens(line);
    if (piece.length > MAX_PIECE.length || piece.tokens > MAX_PIECE.tokens) {
      const limit = `${MAX_PIECE.length / MIB} MiB or ${MAX_PIECE.tokens.toLocaleString("en-US")} tokens`;
      throw errorAtLine(source.path, number, `one entry has more than ${limit}`);
    }
  }
  yield piece;
}

/** At most how many times its own size the aliases of a YAML text could make it. */
function aliasGrowth(text: string): number {
  const uses = new Map<string, number>();
  for (const [, name = ""] of text.matchAll(/(?<![\w&])&([^\s,[\]{}]+)/g)) uses.set(name, 1);
  if (uses.size === 0) return 1;
  for (const [, name = ""] of text.matchAll(/(?<!\w)\*(?=([^\s,[\]{}]{1,256}))/g)) {
    const count = uses.get(name);
    if (count) uses.set(name, count + 1);
    else if (name.length === 256) return Infinity;
  }
  // A name that is defined again may refer to its own earlier definition.
  const anchors = text.matchAll(/(?<![\w&])&([^\s,[\]{}]+)/g);
  return anchors.reduce((growth, [, name = ""]) => growth * (uses.get(name) ?? 1), 1);
}

function parsePiece(source: ManifestFile, piece: Piece, grammar: Grammar): unknown {
  const { lines, firstLine, length, tokens } = piece;
  const text = lines.join("\n");
  const growth = grammar === YAML ? aliasGrowth(text) : 1;
  if (tokens * growth > MAX_PIECE.tokens * 4 || length * growth > MAX_PIECE.length * 4)
    throw errorAtLine(source.path, firstLine, "from here on, it has too many YAML aliases");
  try {
    return grammar.parse(text);
  } catch {
    const { index, isLastBlock } = locateError(lines, grammar);
    const isAtEnd = isLastBlock && firstLine + lines.length > source.lastLine;
    throw errorAtLine(
      source.path,
      firstLine + index,
      `not valid ${grammar.language}${isAtEnd ? `: ${TRUNCATED}` : ""}`,
    );
  }
}

/** Bisects to find the first bad block. The bad line is the one after the longest start of that block that parses. */
function locateError(lines: string[], { parse, opening }: Grammar): { index: number; isLastBlock: boolean } {
  const parses = (from: number, to: number | undefined): boolean => {
    collectGarbageEagerly();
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
  return { index: end, isLastBlock: bad === cuts.length };
}
