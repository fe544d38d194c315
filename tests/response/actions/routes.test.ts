import { expect, test } from "bun:test";
import type { Remediation } from "../../../src/contracts/mod.ts";
import { listKinds } from "../../../src/response/actions/mod.ts";
import { useMachines } from "../../e2e/harness.ts";
import { startApi } from "../api.ts";

const newMachine = useMachines();
const [INVALID, NOT_FOUND] = ["422 invalid_request", "404 not_found"];

/** For each kind, targets that do not exist, and the status and code that 1.0.0 gave for them. */
const UNKNOWN_TARGETS: [kind: string, targets: string[], expected: string][] = [
  ["suppress", ["OCF-FFFF", "finding:svc:OCF-FFFFFFFFFFFFFFFF", "nonesuch"], INVALID],
  ["unsuppress", ["SUP-FFFF", "OCF-FFFFFFFFFFFFFFFF"], INVALID],
  // Several rules start with "secret".
  ["disable_rule", ["nonesuch", "secret"], INVALID],
  ["enable_rule", ["nonesuch", "secret"], INVALID],
  ["tune_rule", ["nonesuch", "secret"], INVALID],
  ["trust_host", ["finding:svc:OCF-FFFF"], INVALID],
  ["trust_path", ["nonesuch"], INVALID],
  ["deny_package", ["CVE-2099-1", "advisory:osv:GHSA-zzzz-zzzz-zzzz"], INVALID],
  ["deny_package", ["dependency:ci:none"], NOT_FOUND],
  ["deny_host", ["finding:svc:OCF-FFFF"], INVALID],
  ["watch", ["asset:edge:none"], INVALID],
  ["publish", ["OCF-FFFF", "CAN-FFFF", "CASE-FFFF", "finding:svc:OCF-FFFFFFFFFFFFFFFF"], NOT_FOUND],
  ["publish", ["nonesuch"], INVALID],
  ["disclose", ["OCF-FFFF", "CASE-FFFF", "case:svc:CASE-FFFFFFFFFFFFFFFF", "nonesuch"], NOT_FOUND],
  ["quarantine", ["nonesuch"], NOT_FOUND],
  ["run_artifact", ["nonesuch"], INVALID],
  ["hold_deployment", ["asset:edge:none"], NOT_FOUND],
  ["require_approvals", ["asset:edge:none"], NOT_FOUND],
  ["open_case", ["finding:svc:OCF-FFFFFFFFFFFFFFFF", "asset:edge:none"], NOT_FOUND],
  ["open_case", ["OCF-FFFF"], "422 invalid_id"],
];

test("a target that does not exist gets the status and code that it got in 1.0.0", async () => {
  await using api = await startApi(newMachine());
  expect(listKinds().map(({ kind }) => kind)).toEqual(expect.arrayContaining(UNKNOWN_TARGETS.map(([kind]) => kind)));
  for (const [kind, targets, expected] of UNKNOWN_TARGETS) {
    for (const target of targets) {
      const { status, code } = await api.post<{ status: number; code: string }>("actions", { kind, target });
      expect([kind, target, `${status} ${code}`]).toEqual([kind, target, expected]);
    }
  }
  expect(await api.allPages("actions?limit=1")).toEqual([]);
});

test("pages neither skip nor repeat actions that were proposed in the same millisecond", async () => {
  await using api = await startApi(newMachine());
  const ids: string[] = [];
  for (const name of ["a", "b", "c", "d", "e"]) {
    ids.push((await api.post<Remediation>("actions", { kind: "deny_host", target: `${name}.example.com` })).id);
  }
  const [latest = "", ...tied] = ids;
  api.store.sqlite.run("UPDATE actions SET created_at = 1000 + (id = ?)", [latest]);
  expect(await api.allPages("actions?limit=2")).toEqual([latest, ...tied.sort()]);
});

test("actions list says when it stops at --limit", async () => {
  const machine = newMachine();
  await using api = await startApi(machine);
  for (const target of ["a.example.com", "b.example.com"]) await api.post("actions", { kind: "deny_host", target });
  expect(await machine.json("actions", "list", "--limit", "1")).toEqual({
    actions: [expect.anything()],
    truncated: true,
  });
  expect(await machine.json("actions", "list", "--limit", "2")).not.toHaveProperty("truncated");
  expect((await machine.run("actions", "list", "--limit", "1")).stderr).toBe(
    "There are more. Raise --limit to see them.\n",
  );
});
