/** Mutates seed inputs. An input depends only on the random seed, the target and the run number. */

import { createSeededRandom, type SeededRandom } from "../../src/app/evaluation/mod.ts";
import { isFields, parseJson } from "../../src/base/mod.ts";

/** The text has one character per byte, so that the same mutations work on binary seeds. */
type Mutation = (text: string, random: SeededRandom) => string;

/** At this size, work that grows with the square of the input takes seconds, and linear work takes milliseconds. */
const HUGE = 200_000;
const TOKEN = /\w+|\s+|[^\w\s]/g;
const PUNCTUATION = [..."\"'`\\/.,:;=-+*#@%&|$<>()[]{}~!? \t\r\n0a"];
const WORDS = ["__proto__", "constructor", "toString", "null", "NaN", "-1", "1e999", "99999999999999999999", "%zz"];
const TOKENS = [
  ...PUNCTUATION,
  ...WORDS,
  "\0",
  "\xff",
  "\xef\xbb\xbf",
  "\xe2\x80\xa8",
  "\xee\x80\x80",
  "\\ud800",
  "../",
];
const BRACKETS = ["[ ]", '{"a": }', "{ }", "( )", "$( )", "${a:- }", '"$( )"', "{a, }", "<( )", "[a, ]"];
const VALUES = [
  "null",
  "true",
  "0",
  "-1",
  "0.5",
  "1e999",
  "1e18",
  '""',
  "[]",
  "{}",
  "[null]",
  '"\\ud800"',
  '"\\u0000"',
];
const PROTOTYPE_VALUES = [
  '"__proto__"',
  '"constructor"',
  '{"toString":0}',
  '[{"toString":0}]',
  '{"__proto__":{"a":1}}',
];
const PLACEHOLDER = "fuzz-hole";

function splice(text: string, random: SeededRandom, change: (piece: string) => string): string {
  const start = random.between(0, text.length);
  const end = start + random.pick([0, 1, 1, 2, 4, 16, 64]);
  return text.slice(0, start) + change(text.slice(start, end)) + text.slice(end);
}

function swapToken(text: string, random: SeededRandom, change: (token: string, all: string[]) => string): string {
  const tokens = [...(text.match(TOKEN) ?? [""])];
  const at = random.between(0, tokens.length - 1);
  return tokens.with(at, change(tokens[at] ?? "", tokens)).join("");
}

function swapLine(text: string, random: SeededRandom, change: (line: string) => string): string {
  const lines = text.split("\n");
  const at = random.between(0, lines.length - 1);
  return lines.with(at, change(lines[at] ?? "")).join("\n");
}

function repeated(piece: string): string {
  return piece.repeat(Math.ceil(HUGE / (piece.length || 1)));
}

function nested(brackets: string, inner: string): string {
  const [open = "", close = ""] = brackets.split(" ");
  const depth = Math.floor(HUGE / brackets.length);
  return open.repeat(depth) + inner + close.repeat(depth);
}

function listProperties(value: unknown): [parent: object, key: string][] {
  if (!isFields(value) && !Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => [[value, key] as [object, string], ...listProperties(child)]);
}

/** Replaces one value in a JSON document, or in one line of a JSON Lines file. */
function swapValue(text: string, random: SeededRandom, change: (value: unknown) => string): string {
  const inDocument = (document: string): string => {
    const root = parseJson(document);
    const [parent, key] = random.pick(listProperties(root)) ?? [];
    if (!parent || key === undefined) return swapToken(document, random, change);
    const replacement = change(Reflect.get(parent, key));
    Reflect.set(parent, key, replacement === "" ? undefined : PLACEHOLDER);
    return JSON.stringify(root).replace(`"${PLACEHOLDER}"`, () => replacement);
  };
  return parseJson(text) === undefined ? swapLine(text, random, inDocument) : inDocument(text);
}

/** Applies a mutation inside one string value, and keeps the JSON around it valid. */
function inString(mutation: Mutation): Mutation {
  return (text, random) =>
    swapValue(text, random, (value) => JSON.stringify(mutation(typeof value === "string" ? value : "", random)));
}

const SMALL_TEXT: Mutation[] = [
  (text, random) => splice(text, random, () => ""),
  (text, random) =>
    splice(text, random, (piece) => piece.replace(/./gs, () => String.fromCharCode(random.between(0, 255)))),
  (text, random) => splice(text, random, (piece) => random.pick(["\0", "\xff"]).repeat(piece.length)),
  (text, random) => splice(text, random, (piece) => random.pick(TOKENS) + piece),
  (text, random) => text.slice(0, random.between(0, text.length)),
  (text, random) => swapToken(text, random, () => random.pick(TOKENS)),
  (text, random) => swapToken(text, random, (_, all) => random.pick(all)),
  (text, random) => swapLine(text, random, (line) => random.pick(["", `${line}\n${line}`, ` ${line}`])),
];
const SMALL: Mutation[] = [
  ...SMALL_TEXT,
  ...SMALL_TEXT.map(inString),
  ...[VALUES, VALUES, VALUES, PROTOTYPE_VALUES, PROTOTYPE_VALUES, [""]].map(
    (values): Mutation =>
      (text, random) =>
        swapValue(text, random, () => random.pick(values)),
  ),
];
const LARGE_TEXT: Mutation[] = [
  (text, random) => splice(text, random, (piece) => repeated(piece) + random.pick(PUNCTUATION)),
  (text, random) => swapToken(text, random, (token) => repeated(token) + random.pick(["", "!"])),
  (text, random) =>
    swapToken(text, random, (token) => token + repeated(random.pick([" ", "\n", random.pick(PUNCTUATION)])) + token),
  (text, random) => swapToken(text, random, (token) => repeated(token + random.pick(PUNCTUATION))),
  (text, random) => swapToken(text, random, (token) => nested(random.pick(BRACKETS), token)),
  (text, random) => swapLine(text, random, (line) => repeated(`${line}\n`)),
];
const LARGE: Mutation[] = [
  ...LARGE_TEXT,
  ...LARGE_TEXT.map(inString),
  (text, random) => swapValue(text, random, () => nested(random.pick(["[ ]", '{"a": }']), "0")),
  (text, random) => swapValue(text, random, (value) => `[${repeated(`${JSON.stringify([value].flat()[0] ?? 0)},`)}0]`),
];

export interface Case {
  seed: number;
  target: string;
  run: number;
}

/** The first runs are the seeds themselves. One in five of the rest is huge. */
export function generateInput(seeds: readonly (string | Uint8Array)[], { seed, target, run }: Case): Buffer {
  const random = createSeededRandom(Bun.hash.crc32(`${seed} ${target} ${run}`));
  let text = Buffer.from(seeds[run % seeds.length] ?? "").toString("latin1");
  if (run >= seeds.length) {
    const isHuge = random.between(1, 5) === 1;
    for (let left = isHuge ? random.between(0, 1) : random.between(1, 3); left > 0; left--) {
      text = random.pick(SMALL)(text, random);
    }
    if (isHuge) text = random.pick(LARGE)(text, random);
  }
  return Buffer.from(text, "latin1");
}
