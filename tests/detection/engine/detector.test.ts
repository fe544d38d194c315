import { describe, expect, test } from "bun:test";
import {
  continuesEpisode,
  createDetector,
  leadingMatch,
  narrowestScope,
  newDetectorState,
} from "../../../src/detection/engine/mod.ts";

const MINUTE = 60_000;

/** Returns a function that feeds one event to the rules. The state goes through JSON in between, as in a real scan. */
function createStepper(rules, policy = {}) {
  const detector = createDetector({
    rules: [rules].flat().map((rule) => ({ id: "rule", title: "Fixed title", severity: "HIGH", ...rule })),
    trustedHosts: [],
    trustedPaths: [],
    suppressions: [],
    ...policy,
  });
  let stored = JSON.stringify(newDetectorState());
  let count = 0;
  return (effects, minute = 0, readAt = 0) => {
    const state = JSON.parse(stored);
    const matches = detector.step(state, {
      id: `e${++count}`,
      kind: "call",
      time: minute * MINUTE,
      readAt,
      effects: [effects].flat(),
    });
    stored = JSON.stringify(state);
    return matches;
  };
}

const read = (target, ...classes) => ({ kind: "read", target, class: classes });
const send = (target, from = "~/.netrc") => ({
  kind: "send",
  target,
  action: "http",
  program: "curl",
  carries: [{ class: ["secret"], target: from }],
});

test("all tests of a condition must hold, and no exception", () => {
  const step = createStepper({ when: { effect: "read", class: "a+b+!c", unless: { target: "*.PUB" } } });
  expect(step(read("x", "a", "b"))).toHaveLength(1);
  expect(
    step([
      read("x", "a"),
      read("x", "a", "b", "c"),
      read("x.pub", "a", "b"),
      { ...read("x", "a", "b"), kind: "write" },
    ]),
  ).toEqual([]);
});

test("a rule can name a program and its arguments", () => {
  const step = createStepper({ when: { effect: "execute", program: "terraform", value: "apply*" } });
  expect(step({ kind: "execute", target: "terraform", value: "apply -auto-approve" })).toHaveLength(1);
  expect(step({ kind: "execute", target: "terraform", value: "plan" })).toEqual([]);
});

test("a headline drops optional words, and falls back to the title", () => {
  const headline = (template) => createStepper({ headline: template, when: { effect: "send" } })(send("h"))[0].headline;
  expect(headline("{origin} to {target}[ as {value}]")).toBe("~/.netrc to h");
  expect(headline("{value} to {target}")).toBe("Fixed title");
});

describe("a chain", () => {
  const rule = { after: [{ class: "a" }, { class: "b" }], when: { class: "c" }, within: "10m" };

  test("needs its links in order, and cites them", () => {
    const step = createStepper(rule);
    expect([step(read("x", "b")), step(read("x", "a")), step(read("x", "c")), step(read("x", "b"))].flat()).toEqual([]);
    expect(step(read("x", "c"))[0].cites).toEqual(["e2", "e4"]);
  });

  test("must fit its window", () => {
    const step = createStepper(rule);
    step([read("x", "a"), read("x", "b")], 0);
    expect(step(read("x", "c"), 10)).toHaveLength(1);
    expect(step(read("x", "c"), 11)).toEqual([]);
  });
});

test("a count needs enough distinct matches inside its window", () => {
  const step = createStepper({ when: { effect: "read" }, count: 3, distinct: "target", within: "5m" });
  expect([step(read("a"), 0), step(read("b"), 6), step(read("b"), 7), step(read("c"), 8)].flat()).toEqual([]);
  expect(step(read("d"), 9)[0].cites).toEqual(["e3", "e4"]);
});

test("a rule can build on another's match", () => {
  const rules = [
    { id: "outer", headline: "Again: {match}", when: { matched: "HIGH" } },
    { id: "inner", when: { effect: "send" } },
  ];
  expect(createStepper(rules)(send("h")).map(({ headline }) => headline)).toEqual([
    "Fixed title",
    "Again: Fixed title",
  ]);
});

describe("suppressing a match", () => {
  const rule = { when: { effect: ["send", "read", "execute"] } };

  test("a trusted host covers itself, not its look-alikes nor its neighbours in the command", () => {
    const step = createStepper(rule, { trustedHosts: ["*.example.com"] });
    expect(step(send("a.example.com"))[0].suppressedBy).toBe("trusted:*.example.com");
    expect(step(send("a.example.com.example.net"))[0].suppressedBy).toBeUndefined();
    expect(step([send("a.example.com"), send("example.net")])).toMatchObject([{ effect: { target: "example.net" } }]);
  });

  test("a trusted path covers what is in it, but not sending it away or running a stranger's file there", () => {
    const step = createStepper(rule, { trustedPaths: ["~/lab"] });
    expect(step(read("~/lab/key"))[0].suppressedBy).toBe("trusted:~/lab");
    expect(step(read("~/laboratory"))[0].suppressedBy).toBeUndefined();
    expect(step(send("example.net", "~/lab/key"))[0].suppressedBy).toBeUndefined();
    const download = { kind: "execute", target: "~/lab/x", carries: [{ class: ["network"], target: "example.net" }] };
    expect(step(download)[0].suppressedBy).toBeUndefined();
  });

  test("a suppression covers only the same data to the same place, until it expires", () => {
    const suppression = {
      id: "S1",
      ...narrowestScope("rule", send("h"), "curl"),
      reason: "r",
      until: new Date(1000).toISOString(),
    };
    const step = createStepper(rule, { suppressions: [suppression] });
    expect(step(send("h"), 0, 999)[0].suppressedBy).toBe("S1");
    for (const matches of [step(send("h"), 0, 1000), step(send("other")), step(send("h", "~/.ssh/id_rsa"))]) {
      expect(matches[0].suppressedBy).toBeUndefined();
    }
  });
});

test("an episode ends after thirty minutes without a match", () => {
  expect([continuesEpisode(0, 30 * MINUTE), continuesEpisode(0, 30 * MINUTE + 1), continuesEpisode(MINUTE, 0)]).toEqual(
    [true, false, true],
  );
});

test("the first of the most severe matches leads", () => {
  const matches = ["LOW", "HIGH", "HIGH"].map((severity, index) => ({ rule: `r${index}`, severity }));
  expect(leadingMatch(matches).rule).toBe("r1");
});
