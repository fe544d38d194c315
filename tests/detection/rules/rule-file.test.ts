import { expect, test } from "bun:test";
import { parseRuleFile } from "../../../src/detection/rules/rule-file.ts";

const RULE = `- id: mine
  title: Mine
  severity: HIGH
  attack_types: [impact]
  mitre: [T1485]
  why: Because.
  advice: Look.
  harmless: Never.
  when:
    effect: execute
    program: terraform
  fires: [terraform apply]
  quiet: [ls]
`;

test("a file holds a list of rules, one rule, or none", () => {
  const single = RULE.replace(/^..?/gm, "");
  expect([RULE + RULE, single, "# nothing yet\n"].map((text) => parseRuleFile("f.yaml", text).rules.length)).toEqual([
    2, 1, 0,
  ]);
});

test.each([
  ["severity: HIGH", "severity: urgent", /f\.yaml:16: `severity` is "urgent": expected one of CRITICAL, HIGH/],
  ["program: terraform", "programme: terraform", /f\.yaml:24: unknown field `programme`/],
  ["effect: execute", "effect: run", /f\.yaml:23: `effect` is "run": expected one of read, write/],
  ["  why: Because.\n", "", /f\.yaml:14: `why` is missing/],
  ["mitre: [T1485]", "mitre: [T1485", /f\.yaml:18: /],
  ["  fires:", "  count: 3\n  fires:", /f\.yaml:25: a count needs `within`/],
])("an error in the second rule names its line: %s", (from, to, message) => {
  expect(() => parseRuleFile("f.yaml", RULE + RULE.replace(from, to))).toThrow(message);
});

test("aliases cannot blow a small file up", () => {
  const levels = Array.from({ length: 9 }, (_, n) => `- &a${n + 1} [${Array(10).fill(`*a${n}`)}]`);
  expect(() => parseRuleFile("f.yaml", ["- &a0 [x]", ...levels].join("\n"))).toThrow(/f\.yaml:/);
});
