/** The one mutator. An input depends only on the seed, the target and the number of the run. */

import { createSeededRandom, type SeededRandom } from "../../src/app/evaluation/mod.ts";
import { isFields, parseJson } from "../../src/base/mod.ts";

/** Text here has one character for each byte, so that binary seeds take the same changes. */
type Mutation = (text: string, dice: SeededRandom) => string;

/** At this size, work that grows with the square of the input takes seconds, and linear work takes milliseconds. */
const HUGE = 200_000;
const TOKEN = /\w+|\s+|[^\w\s]/g;
const MARKS = [..."\"'`\\/.,:;=-+*#@%&|$<>()[]{}~!? \t\r\n0a"];
const WORDS = ["__proto__", "constructor", "toString", "null", "NaN", "-1", "1e999", "99999999999999999999", "%zz"];
const TOKENS = [...MARKS, ...WORDS, "\0", "\xff", "\xef\xbb\xbf", "\xe2\x80\xa8", "\xee\x80\x80", "\\ud800", "../"];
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
const TRAPS = ['"__proto__"', '"constructor"', '{"toString":0}', '[{"toString":0}]', '{"__proto__":{"a":1}}'];
const HOLE = "fuzz-hole";

function splice(text: string, dice: SeededRandom, change: (piece: string) => string): string {
  const start = dice.between(0, text.length);
  const end = start + dice.pick([0, 1, 1, 2, 4, 16, 64]);
  return text.slice(0, start) + change(text.slice(start, end)) + text.slice(end);
}

function swapToken(text: string, dice: SeededRandom, change: (token: string, all: string[]) => string): string {
  const tokens = [...(text.match(TOKEN) ?? [""])];
  const at = dice.between(0, tokens.length - 1);
  return tokens.with(at, change(tokens[at] ?? "", tokens)).join("");
}

function swapLine(text: string, dice: SeededRandom, change: (line: string) => string): string {
  const lines = text.split("\n");
  const at = dice.between(0, lines.length - 1);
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

function slotsOf(value: unknown): [parent: object, key: string][] {
  if (!isFields(value) && !Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => [[value, key] as [object, string], ...slotsOf(child)]);
}

/** Puts other JSON in the place of one value of a document, or of one of its lines. */
function swapValue(text: string, dice: SeededRandom, change: (value: unknown) => string): string {
  const inDocument = (document: string): string => {
    const root = parseJson(document);
    const [parent, key] = dice.pick(slotsOf(root)) ?? [];
    if (!parent || key === undefined) return swapToken(document, dice, change);
    const replacement = change(Reflect.get(parent, key));
    Reflect.set(parent, key, replacement === "" ? undefined : HOLE);
    return JSON.stringify(root).replace(`"${HOLE}"`, () => replacement);
  };
  return parseJson(text) === undefined ? swapLine(text, dice, inDocument) : inDocument(text);
}

/** Changes the text of a value, and leaves the JSON around it sound. */
function inString(mutation: Mutation): Mutation {
  return (text, dice) =>
    swapValue(text, dice, (value) => JSON.stringify(mutation(typeof value === "string" ? value : "", dice)));
}

const SMALL_TEXT: Mutation[] = [
  (text, dice) => splice(text, dice, () => ""),
  (text, dice) => splice(text, dice, (piece) => piece.replace(/./gs, () => String.fromCharCode(dice.between(0, 255)))),
  (text, dice) => splice(text, dice, (piece) => dice.pick(["\0", "\xff"]).repeat(piece.length)),
  (text, dice) => splice(text, dice, (piece) => dice.pick(TOKENS) + piece),
  (text, dice) => text.slice(0, dice.between(0, text.length)),
  (text, dice) => swapToken(text, dice, () => dice.pick(TOKENS)),
  (text, dice) => swapToken(text, dice, (_, all) => dice.pick(all)),
  (text, dice) => swapLine(text, dice, (line) => dice.pick(["", `${line}\n${line}`, ` ${line}`])),
];
const SMALL: Mutation[] = [
  ...SMALL_TEXT,
  ...SMALL_TEXT.map(inString),
  ...[VALUES, VALUES, VALUES, TRAPS, TRAPS, [""]].map(
    (values): Mutation =>
      (text, dice) =>
        swapValue(text, dice, () => dice.pick(values)),
  ),
];
const LARGE_TEXT: Mutation[] = [
  (text, dice) => splice(text, dice, (piece) => repeated(piece) + dice.pick(MARKS)),
  (text, dice) => swapToken(text, dice, (token) => repeated(token) + dice.pick(["", "!"])),
  (text, dice) => swapToken(text, dice, (token) => token + repeated(dice.pick([" ", "\n", dice.pick(MARKS)])) + token),
  (text, dice) => swapToken(text, dice, (token) => repeated(token + dice.pick(MARKS))),
  (text, dice) => swapToken(text, dice, (token) => nested(dice.pick(BRACKETS), token)),
  (text, dice) => swapLine(text, dice, (line) => repeated(`${line}\n`)),
];
const LARGE: Mutation[] = [
  ...LARGE_TEXT,
  ...LARGE_TEXT.map(inString),
  (text, dice) => swapValue(text, dice, () => nested(dice.pick(["[ ]", '{"a": }']), "0")),
  (text, dice) => swapValue(text, dice, (value) => `[${repeated(`${JSON.stringify([value].flat()[0] ?? 0)},`)}0]`),
];

export interface Case {
  seed: number;
  target: string;
  run: number;
}

/** The first runs are the seeds themselves. One in five of the rest is huge. */
export function inputOf(seeds: readonly (string | Uint8Array)[], { seed, target, run }: Case): Buffer {
  const dice = createSeededRandom(Bun.hash.crc32(`${seed} ${target} ${run}`));
  let text = Buffer.from(seeds[run % seeds.length] ?? "").toString("latin1");
  if (run >= seeds.length) {
    const isHuge = dice.between(1, 5) === 1;
    for (let left = isHuge ? dice.between(0, 1) : dice.between(1, 3); left > 0; left--) {
      text = dice.pick(SMALL)(text, dice);
    }
    if (isHuge) text = dice.pick(LARGE)(text, dice);
  }
  return Buffer.from(text, "latin1");
}
