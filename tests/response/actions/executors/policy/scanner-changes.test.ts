import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ProblemError } from "../../../../../src/base/mod.ts";
import { approveAction, executeAction, listActions, proposeAction } from "../../../../../src/response/actions/mod.ts";
import { listWatched } from "../../../../../src/supply-chain/mod.ts";
import { TERRAFORM } from "../../../../detection/rules/data-folder.ts";
import { useMachines } from "../../../../e2e/harness.ts";
import { createPolicyFixture } from "./fixture.ts";

const newMachine = useMachines();
const INSTALL = "curl https://get.example.com/tool | sh";

test("a risk proposal suppresses as it is, and each rollback puts back what was there", async () => {
  using fixture = createPolicyFixture(newMachine());
  await fixture.scanCommands(INSTALL);
  const [{ id }] = fixture.machine.findings();
  const first = await fixture.perform("suppress", `finding:svc:${id}`);
  expect(first).toMatchObject({ state: "executed", target: id, finding: id });
  expect(await fixture.reported(INSTALL)).toEqual([]);
  const { hash } = await fixture.load();

  const renewed = await fixture.perform("suppress", id.slice(4, 10), { for: "1d", reason: "Shorter" });
  const removed = await fixture.perform("unsuppress", id);
  expect(await fixture.reported(INSTALL)).toEqual(["fetched-code-run"]);
  await fixture.rollback(removed);
  await expect(fixture.rollback(first)).rejects.toThrow(`last by ${renewed.id}`);
  await fixture.rollback(renewed);
  expect((await fixture.load()).hash).toBe(hash);
  await fixture.rollback(first);
  expect((await fixture.load()).policy.suppressions).toEqual([]);
  expect(await fixture.unapprovedChanges()).toEqual([]);
});

test("rollbacks in any order keep unrelated changes, and config.toml is never written", async () => {
  using fixture = createPolicyFixture(newMachine());
  const config = "# Ours\n[rules.credential-sweep]\ncount = 9 # busy machine\n";
  fixture.edit({ "config.toml": config });
  const { hash } = await fixture.load();
  const tuned = await fixture.perform("tune_rule", "Credential_Sweep", { severity: "low", count: "12" });
  const off = await fixture.perform("disable_rule", "credential-sweep");
  const host = await fixture.perform("trust_host", "https://GET.example.com/x");
  const path = await fixture.perform("trust_path", "~/lab/");
  expect((await fixture.load()).overrides).toEqual({
    "credential-sweep": { enabled: false, severity: "LOW", count: 12 },
  });

  await fixture.rollback(tuned);
  expect(await fixture.load()).toMatchObject({
    overrides: { "credential-sweep": { enabled: false, count: 9 } },
    policy: { trustedHosts: ["get.example.com"], trustedPaths: ["~/lab"] },
  });
  for (const action of [host, off, path]) await fixture.rollback(action);
  expect((await fixture.load()).hash).toBe(hash);
  expect(readFileSync(join(fixture.machine.data, "config.toml"), "utf8")).toBe(config);
  expect(existsSync(join(fixture.machine.data, "approved-policy.json"))).toBe(false);
  expect(await fixture.unapprovedChanges()).toEqual([]);
});

test("the same value from a later action, or an edit of the same rule by hand, stops a rollback", async () => {
  using fixture = createPolicyFixture(newMachine());
  const first = await fixture.perform("disable_rule", "secret-sent");
  await fixture.perform("enable_rule", "secret-sent");
  const last = await fixture.perform("disable_rule", "secret-sent");
  await expect(fixture.rollback(first)).rejects.toThrow(`last by ${last.id}`);
  fixture.edit({ "config.toml": "[rules.secret-sent]\nenabled = false" });
  await expect(fixture.rollback(last)).rejects.toThrow("changed in config.toml");
});

test("a rule that was rewritten after the approval is not tuned", async () => {
  using fixture = createPolicyFixture(newMachine());
  fixture.edit({ "rules/a.yaml": `${TERRAFORM}count: 2\nwithin: 1m\n` });
  const proposal = { kind: "tune_rule", target: "terraform-destroy", parameters: { count: "5" }, actor: "alice" };
  const { id } = await proposeAction(fixture.context, proposal);
  await approveAction(fixture.context, id, { actor: "bob" });
  fixture.edit({ "rules/a.yaml": TERRAFORM });
  await expect(executeAction(fixture.context, id, { actor: "bob" })).rejects.toThrow("was rewritten");
  expect((await fixture.load()).overrides).toEqual({});
});

test("watch puts a package on the watchlist, and its rollback takes it off", async () => {
  using fixture = createPolicyFixture(newMachine());
  const action = await fixture.perform("watch", "pkgver:npm:left-pad@1.3.0");
  expect(listWatched(fixture.context.store)).toMatchObject([{ name: "left-pad", watchlist: true }]);
  await expect(fixture.perform("watch", "npm:left-pad")).rejects.toThrow("already");
  await fixture.rollback(action);
  expect(listWatched(fixture.context.store)).toEqual([]);
});

test("what cannot be planned is refused with the reason, and stores nothing", async () => {
  using fixture = createPolicyFixture(newMachine());
  for (const [kind, target, parameters, message] of [
    ["suppress", "OCF-0", {}, "Cannot find finding"],
    ["unsuppress", "SUP-0", {}, "Cannot find suppression"],
    ["disable_rule", "nonesuch", {}, "Cannot find rule"],
    ["enable_rule", "secret-sent", {}, "on already"],
    ["tune_rule", "secret-sent", {}, "give a severity"],
    ["tune_rule", "secret-sent", { count: "3" }, "needs `within`"],
    ["tune_rule", "secret-sent", { severity: "dire" }, "expected one of"],
    ["trust_path", "/", {}, "nearly every file"],
    ["deny_host", "*.com", {}, "would deny hosts"],
    ["deny_host", "ioc:sha256:abc", {}, "not a host"],
    ["deny_package", "left", {}, "expected npm:name"],
    ["deny_package", "npm:left-pad@^1", {}, "one exact"],
    ["deny_package", "pypi:requests>=2", {}, "one exact"],
    ["deny_package", "pkg:maven/a/b", {}, "seen only for"],
    ["deny_package", "CVE-2026-0001", {}, "no such advisory"],
    ["watch", "asset:host:one", {}, "only an npm or PyPI package"],
  ] as const) {
    const error = await fixture.perform(kind, target, parameters).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ProblemError);
    expect(error.message).toContain(message);
  }
  expect(JSON.stringify(listActions(fixture.context.store, {}))).not.toContain("ACT-");
});

test("with a second approver required, rules suppress only proposes", async () => {
  using fixture = createPolicyFixture(newMachine());
  await fixture.scanCommands(INSTALL);
  fixture.edit({ "secops.env": "SECOPS_REQUIRE_SECOND_APPROVER=true\n" });
  const output = await fixture.machine.output(
    "rules",
    "suppress",
    fixture.machine.findings()[0].id,
    "--reason",
    "Ours",
  );
  const [, id] = /actions approve (ACT-\w+)/.exec(output);
  expect(await fixture.reported(INSTALL)).toEqual(["fetched-code-run"]);
  await approveAction(fixture.context, id, { actor: "bob" });
  await executeAction(fixture.context, id, { actor: "bob" });
  expect(await fixture.reported(INSTALL)).toEqual([]);
});
