import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { TOPICS } from "../../../src/detection/analyser/administration/topics.ts";
import { actsOfVerb, isVerb } from "../../../src/detection/analyser/hijack/verbs.ts";
import { indexPaths } from "../../../src/detection/analyser/paths/path-index.ts";
import { indexByName } from "../../../src/detection/analyser/word-lists.ts";
import { RUNTIME_PROFILES } from "../../../src/runtimes/guard-exports.ts";

test("a table of names answers alike before and after it is indexed", () => {
  const table = indexByName({ "cat tac\n  zcat": 1, "cut cat": 2 });
  for (let round = 0; round < 80; round++) {
    const names = ["cat", "zcat", `ca${round || ""}`, "cat tac", ""];
    expect(names.map((name) => table.get(name))).toEqual([2, 1, undefined, undefined, undefined]);
    expect(table.all("cat")).toEqual([1, 2]);
  }
  expect([...table.keys()]).toEqual(["cat", "tac", "zcat", "cut"]);
});

test("every well-known file's pattern is near the paths that it matches", () => {
  const index = indexPaths(RUNTIME_PROFILES);
  expect(index.all().length).toBeGreaterThan(500);
  const missed = index.all().filter((pattern) => {
    const segments = pattern.segments.map((segment) => segment.replace(/[*?]/g, "x"));
    return !index.near(pattern.anywhere ? ["", "srv", ...segments] : segments).includes(pattern);
  });
  expect(missed).toEqual([]);
});

test("a verb is known in its -ing and -ed forms", () => {
  for (const form of ["Wipe", "wiping", "wiped", "dropped", "clearing"])
    expect(actsOfVerb(form, "")).toEqual(["delete"]);
  expect(["wip", "wipeing", "ing", "red"].filter(isVerb)).toEqual([]);
});

/** Without its word boundaries and lookarounds, a pattern matches all that it did and more. */
function loosen(source) {
  const lookaround = /\(\?<?[=!](?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/g;
  return source.replace(lookaround, "").replaceAll("\\b", "").replaceAll("}?", "}");
}

test.each(Object.entries(TOPICS))(
  "whatever calls for the topic %s holds one of its cues",
  async (_, { cues, pattern }) => {
    const texts = await fc.sample(fc.stringMatching(new RegExp(`^${loosen(pattern().source)}$`)), {
      seed: 1,
      numRuns: 300,
    });
    expect(texts.filter((text) => !cues.some((cue) => text.toLowerCase().includes(cue)))).toEqual([]);
  },
);
