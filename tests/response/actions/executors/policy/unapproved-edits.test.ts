import { expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type PolicyItem, writeItems } from "../../../../../src/detection/rules/mod.ts";
import { expectPolicyChange, reviewPolicy } from "../../../../../src/findings/mod.ts";
import { TERRAFORM } from "../../../../detection/rules/data-folder.ts";
import { useMachines } from "../../../../e2e/harness.ts";
import { createPolicyFixture } from "./fixture.ts";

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
  using fixture = createPolicyFixture(newMachine());
  await fixture.scanCommands("ls");
  fixture.edit({ [file]: text });
  expect(await fixture.scanCommands("ls")).toMatchObject({ new_findings: 1 });
  fixture.edit({ [file]: `# Only a comment\n\n${text}` });
  expect(await fixture.unapprovedChanges()).toMatchObject([
    { severity, session: null, title: expect.stringContaining(words) },
  ]);
});

test("the first policy, an older store's first scan and an upgrade of built-in rules are no finding", async () => {
  using fixture = createPolicyFixture(newMachine());
  fixture.edit({ "config.toml": OFF });
  await fixture.scanCommands("ls");
  fixture.context.store.sqlite.run("DELETE FROM meta WHERE key IN ('policy_items', 'policy_intent')");
  fixture.edit({ "rules/a.yaml": TERRAFORM });
  await fixture.scanCommands("ls");
  const loaded = await fixture.load();
  const older = { ...loaded, hash: "older", policy: { ...loaded.policy, rules: loaded.policy.rules.slice(1) } };
  expect(reviewPolicy(fixture.context.store, older)).toEqual({ audited: true, raised: false });
  expect(await fixture.unapprovedChanges()).toEqual([]);
});

test("an action does not launder an earlier edit, even in the file that it writes", async () => {
  using fixture = createPolicyFixture(newMachine());
  await fixture.perform("deny_host", "a.example.com");
  rmSync(join(fixture.machine.data, "approved-policy.json"));
  await fixture.perform("deny_host", "b.example.com");
  expect(await fixture.unapprovedChanges()).toMatchObject([
    { title: "Policy weakened without approval: denied host a.example.com removed" },
  ]);
});

test("a write that was interrupted is no finding, and excuses nothing else, then or later", async () => {
  using fixture = createPolicyFixture(newMachine());
  await fixture.scanCommands("ls");
  const value = { action: "ACT-1", since: "2026-03-01T00:00:00Z" };
  const item: PolicyItem = { file: "approved-policy.json", part: "trusted_hosts", name: "a.example.com", value };
  expectPolicyChange(fixture.context.store, { actor: "alice", items: [item] });
  writeItems(fixture.machine.data, [item]);
  fixture.edit({ "config.toml": OFF });
  expect(await fixture.unapprovedChanges()).toMatchObject([
    { title: expect.stringMatching(/: rule secret-sent switched off$/) },
  ]);

  writeItems(fixture.machine.data, [{ ...item, value: null }]);
  await fixture.scanCommands("ls");
  writeItems(fixture.machine.data, [item]);
  expect(await fixture.unapprovedChanges()).toHaveLength(3);
});

test("the approved file reads as an editor saves it, and an error in it is named", async () => {
  using fixture = createPolicyFixture(newMachine());
  await fixture.perform("deny_host", "a.example.com");
  const text = readFileSync(join(fixture.machine.data, "approved-policy.json"), "utf8");
  fixture.edit({
    "approved-policy.json": `\uFEFF${JSON.stringify(JSON.parse(text), null, "\t").replaceAll("\n", "\r\n")}`,
  });
  expect(await fixture.unapprovedChanges()).toEqual([]);
  fixture.edit({ "approved-policy.json": text.replace(/"since": ".*"/, '"since": "soon"') });
  await expect(fixture.load()).rejects.toThrow(/approved-policy\.json:\d+: `since` of a.example.com/);
});
