import { expect, test } from "bun:test";
import { createCueFinder } from "../../../src/base/mod.ts";
import { hashWords, stem } from "../../../src/detection/analyser/session/prompts.ts";

const findCues = createCueFinder(["ai", "agent", "agent x", "<|"]);

test.each<[string, string[]]>([
  ["", []],
  ["a", []],
  ["AI", ["0 ai"]],
  ["an Agent X, said <|", ["3 agent", "3 agent x", "13 ai", "17 <|"]],
  ["é aiai agen", ["2 ai", "4 ai"]],
  // These have the same low bits as a cue.
  ["!) \\| š©", []],
])("finds the cues in %j", (text, expected) => {
  expect(findCues(text).map(({ index, cue }) => `${index} ${cue}`)).toEqual(expected);
});

test.each([
  ["Deleting", "delet"],
  ["deletes", "delet"],
  ["dropped", "drop"],
  ["access", "access"],
  ["uses", "use"],
  ["used", "used"],
  ["thing", "thing"],
  ["adds", "add"],
])("the stem of %s is %s", (word, expected) => {
  expect(stem(word)).toBe(expected);
});

test("a word has the same hash whether or not the rest of its text is ASCII", () => {
  expect(hashWords("Drop db_2x, é dropped")).toEqual(hashWords("Drop db_2x, dropped"));
});
