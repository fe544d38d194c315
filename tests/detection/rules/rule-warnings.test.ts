import { expect, test } from "bun:test";
import { join } from "node:path";
import { Value } from "@sinclair/typebox/value";
import { EffectSchema } from "../../../src/contracts/mod.ts";
import { loadPolicy, readRuleFiles } from "../../../src/detection/rules/mod.ts";
import { useFolders } from "../../db/scratch.ts";
import { writeFiles } from "./data-folder.ts";

const newFolder = useFolders();
const HEAD = "id: mine\ntitle: Mine\nseverity: HIGH\n";

/** Each warning as `LINE word suggestion`. */
async function warningsFor(text) {
  const { warnings } = await loadPolicy(writeFiles(newFolder(), { "rules/a.yaml": text }));
  return warnings.map((warning) =>
    /a\.yaml:(\d+): .*"(.*)".*?(?:Did you mean (.*)\?)?$/.exec(warning).slice(1).join(" ").trim(),
  );
}

test("a rule with a misspelt class loads unchanged, with a warning", async () => {
  const folder = writeFiles(newFolder(), {
    "rules/a.yaml": `${HEAD}when:\n  effect: read\n  class: credential-stor\n`,
  });
  const path = join(folder, "rules/a.yaml");
  const { policy, warnings } = await loadPolicy(folder);
  expect(policy.rules.at(-1).when).toEqual({ effect: "read", class: "credential-stor" });
  expect(warnings).toEqual([
    `${path}:6: rule mine uses the unknown class "credential-stor", which no effect has. Did you mean credential-store?`,
  ]);
  expect(readRuleFiles([path])[0].warnings).toEqual(warnings);
});

test.each([
  ["an action", "when:\n  action: apend", ["5 apend append"]],
  ["an action glob that fits nothing", "when: { action: [world-*, zzzzz*] }", ["4 zzzzz*"]],
  ["carried data", "when:\n  effect: send\n  carries: secrte", ["6 secrte secret"]],
  ["joined and negated classes", 'when:\n  class: "archiv+secret+!projekt"', ["5 archiv archive", "5 projekt project"]],
  ["a glob, which a class cannot be", 'when:\n  class: "agent-skill*"', ["5 agent-skill* agent-skill"]],
  ["an action used as a class", "when:\n  class: world-writable", ["5 world-writable"]],
  ["a list", "when:\n  class:\n    - credential-store\n    - credential-stor", ["7 credential-stor credential-store"]],
  ["the second of two conditions", "when:\n  - class: secret\n  - class: sudoerz", ["6 sudoerz sudoers"]],
  ["an exception", "when:\n  effect: read\n  unless:\n    class: scrach", ["7 scrach scratch"]],
  ["a list of exceptions", "when:\n  effect: read\n  unless:\n    - action: use\n    - action: mont", ["8 mont mount"]],
  ["a chain of one link", "when: { effect: send }\nafter:\n  class: secrt", ["6 secrt secret"]],
  [
    "a choice in a chain",
    "when: { effect: send }\nafter:\n  - class: secret\n  - - effect: read\n    - { effect: send, unless: { carries: netwrk } }",
    ["8 netwrk network"],
  ],
  ["a count", "count: 3\nwithin: 5m\nwhen: { class: walet }", ["6 walet wallet"]],
  ["a condition in braces over several lines", "when: {\n  effect: read,\n  class: walet\n  }", ["6 walet wallet"]],
  ["an alias, once", "when: &c\n  class: walet\nafter: [*c]", ["5 walet wallet"]],
  ["another letter case", "when:\n  class: Credential_Stor", ["5 credential-stor credential-store"]],
  ["a hidden character", 'when:\n  class: "wallet\\e"', ["5 wallet\\x1b wallet"]],
])("an unknown word is found in %s", async (_, body, expected) => {
  expect(await warningsFor(`${HEAD}${body}\n`)).toEqual(expected);
});

test.each([
  "{ class: Credential_Store + !project }",
  '{ action: [APPEND, "set?id", "*"] }',
  "{ effect: retry, action: delete }",
  "{ carries: network+http+!vendor }",
  "{ class: [denied-host, denied-package] }",
  "{ target: credential-stor, program: nonesuch }",
])("there is no warning for %s", async (when) => {
  expect(await warningsFor(`${HEAD}when: ${when}\n`)).toEqual([]);
});

test("the line is right in JSON, under `rules`, in a later document and far down a long file", async () => {
  const rule = (id) => ({ id, title: "a class: x", severity: "LOW", when: { class: "walet" } });
  expect(await warningsFor(JSON.stringify({ rules: [rule("a")] }, null, 1))).toEqual(["8 walet wallet"]);
  const documents = Array.from({ length: 1000 }, (_, index) => `---\n${JSON.stringify(rule(`r${index}`))}\n\n`);
  expect(await warningsFor(documents.join(""))).toEqual(documents.map((_, index) => `${3 * index + 2} walet wallet`));
});

test("a stored effect may still hold any word", () => {
  const effect = { kind: "read", target: "x", class: ["a"], action: "b", carries: [{ class: ["c"], target: "y" }] };
  expect(Value.Check(EffectSchema, effect)).toBe(true);
});
