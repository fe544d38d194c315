import { expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Item, writeItems } from "../../../../src/detection/rules/mod.ts";
import { expectPolicyChange, reviewPolicy } from "../../../../src/findings/mod.ts";
import { TERRAFORM } from "../../../detection/rules/data-folder.ts";
import { useMachines } from "../../../e2e/harness.ts";
import { deskAt } from "./desk.ts";

const newMachine = useMachines();
const OFF = "[rules.secret-sent]\nenabled = false\n";

test.each([
  ["config.toml", OFF, "HIGH", "rule secret-sent switched off"],
  ["config.toml", 'trusted_hosts = ["a.example.com"]', "HIGH", "trusted host a.example.com added"],
  ["config.toml", "[rules.credential-sweep]\ncount = 900", "HIGH", "tuning of rule credential-sweep added"],
  ["config.toml", '[rules.unusual-registry]\nseverity = "HIGH"', "LOW", "tuning of rule unusual-registry added"],
  ["rules/a.yaml", TERRAFORM, "LOW", "rule terraform-destroy added"],
  ["rules/a.yaml", TERRAFORM.replace("terraform-destroy", "secret-sent"), "HIGH", "rule secret-sent added"],
])("an edit by hand is one finding (%#: %s)", async (file, text, severity, words) => {
  using desk = deskAt(newMachine());
  await desk.work("ls");
  desk.edit({ [file]: text });
  expect(await desk.work("ls")).toMatchObject({ new_findings: 1 });
  desk.edit({ [file]: `# Only a comment\n\n${text}` });
  expect(await desk.unapproved()).toMatchObject([{ severity, session: null, title: expect.stringContaining(words) }]);
});

test("the first policy, an older store's first scan and an upgrade of built-in rules are no finding", async () => {
  using desk = deskAt(newMachine());
  desk.edit({ "config.toml": OFF });
  await desk.work("ls");
  desk.gate.store.sqlite.run("DELETE FROM meta WHERE key IN ('policy_items', 'policy_intent')");
  desk.edit({ "rules/a.yaml": TERRAFORM });
  await desk.work("ls");
  const loaded = await desk.load();
  const older = { ...loaded, hash: "older", policy: { ...loaded.policy, rules: loaded.policy.rules.slice(1) } };
  expect(reviewPolicy(desk.gate.store, older)).toEqual({ audited: true, raised: false });
  expect(await desk.unapproved()).toEqual([]);
});

test("an action does not launder an earlier edit, even in the file that it writes", async () => {
  using desk = deskAt(newMachine());
  await desk.perform("deny_host", "a.example.com");
  rmSync(join(desk.machine.data, "approved-policy.json"));
  await desk.perform("deny_host", "b.example.com");
  expect(await desk.unapproved()).toMatchObject([
    { title: "Policy weakened without approval: denied host a.example.com removed" },
  ]);
});

test("a write that was cut short is no finding, and excuses nothing else, then or later", async () => {
  using desk = deskAt(newMachine());
  await desk.work("ls");
  const value = { action: "ACT-1", since: "2026-03-01T00:00:00Z" };
  const item: Item = { file: "approved-policy.json", part: "trusted_hosts", name: "a.example.com", value };
  expectPolicyChange(desk.gate.store, { actor: "alice", items: [item] });
  writeItems(desk.machine.data, [item]);
  desk.edit({ "config.toml": OFF });
  expect(await desk.unapproved()).toMatchObject([{ title: expect.stringMatching(/: rule secret-sent switched off$/) }]);

  writeItems(desk.machine.data, [{ ...item, value: null }]);
  await desk.work("ls");
  writeItems(desk.machine.data, [item]);
  expect(await desk.unapproved()).toHaveLength(3);
});

test("the approved file reads as an editor saves it, and a fault in it is named", async () => {
  using desk = deskAt(newMachine());
  await desk.perform("deny_host", "a.example.com");
  const text = readFileSync(join(desk.machine.data, "approved-policy.json"), "utf8");
  desk.edit({
    "approved-policy.json": `\uFEFF${JSON.stringify(JSON.parse(text), null, "\t").replaceAll("\n", "\r\n")}`,
  });
  expect(await desk.unapproved()).toEqual([]);
  desk.edit({ "approved-policy.json": text.replace(/"since": ".*"/, '"since": "soon"') });
  await expect(desk.load()).rejects.toThrow(/approved-policy\.json:\d+: `since` of a.example.com/);
});
