import { expect, test } from "bun:test";
import { CONTROL_LIMITS } from "../../../src/contracts/mod.ts";
import { parseLeaseSeconds } from "../../../src/fleet/control/mod.ts";
import { tokenScope, useCoordinators } from "./coordinators.ts";

const newCoordinator = useCoordinators();
const FINDING = "OCF-00000000000000A1";
const SECRET = `ghp_${"aB3dE5fG7h".repeat(3)}J9kL1m`;
const DAY = 86_400;

test("a lease that runs out recovers the command twice and then fails it, which reads show without writing", async () => {
  const control = newCoordinator();
  const { id } = await control.queue({ kind: "run_cycle" });
  for (const [index, state] of (["recovered", "recovered", "failed"] as const).entries()) {
    const { lease } = await control.claimCommand({ runner: "alpha", claim_key: "same" });
    control.advanceClock(59);
    await control.renewCommand(id, { lease });
    control.advanceClock(59);
    expect(await control.command(id)).toMatchObject({ state: "running", attempts: index + 1 });
    const updated_at = control.advanceClock(1);
    control.store.sqlite.run("PRAGMA query_only = ON");
    expect((await control.commands({ state })).items).toMatchObject([{ id, updated_at, lease_expires_at: null }]);
    expect((await control.status()).commands).toMatchObject({ [state]: 1, running: 0 });
    control.store.sqlite.run("PRAGMA query_only = OFF");
    await expect(control.renewCommand(id, { lease })).rejects.toMatchObject({ code: "lease_lost" });
    await expect(control.reportCommand(id, { lease, state: "failed" })).rejects.toMatchObject({ code: "lease_lost" });
  }
  const failed = await control.command(id);
  await expect(control.cancelCommand(id, { actor: "dana" })).rejects.toMatchObject({ code: "invalid_transition" });
  expect((await control.claimCommand({ runner: "beta" })).command).toBeNull();
  expect(await control.command(id)).toEqual(failed);
});

test("a machine whose command was given to another gets lease_lost, not wrong_token", async () => {
  const control = newCoordinator();
  const { id } = await control.queue({ kind: "backfill" });
  const { lease } = await control.claimCommand({}, tokenScope("alpha"));
  control.advanceClock(60);
  expect((await control.claimCommand({}, tokenScope("beta"))).command).toMatchObject({ id, claimed_by: "beta" });
  const late = control.reportCommand(id, { lease, state: "succeeded" }, tokenScope("alpha"));
  await expect(late).rejects.toMatchObject({ code: "lease_lost" });
});

test("a finding's triage runs in order and holds up nothing else, and a stray claim takes nothing", async () => {
  const control = newCoordinator();
  const triage = (status: string) =>
    control.queue({ kind: "triage", runner: "alpha", payload: { finding: FINDING, status } });
  const [first, second, other] = [
    await triage("In-Progress"),
    await triage("closed"),
    await control.queue({ kind: "backfill" }),
  ];
  const claim = (claim_key: string) => control.claimCommand({ runner: "alpha", claim_key });
  const { command, lease } = await claim("a");
  expect(command).toMatchObject({ id: first.id, payload: { status: "in_progress" } });
  expect((await claim("b")).command?.id).toBe(other.id);
  expect((await claim("c")).command).toBeNull();
  await control.reportCommand(first.id, { lease, state: "succeeded" });
  expect((await claim("a")).command).toBeNull();
  expect((await claim("c")).command?.id).toBe(second.id);
  expect((await control.commands({ finding: "ocf-0000" })).items.map(({ id }) => id)).toEqual([second.id, first.id]);
});

test.each([
  ["/kind", { kind: "rm -rf /" }],
  ["/runner", { kind: "backfill", runner: "a b" }],
  ["/payload/finding", { kind: "triage", payload: { status: "closed" } }],
  ["/payload", { kind: "triage", payload: { finding: FINDING } }],
  ["/payload/note", { kind: "triage", payload: { finding: FINDING, note: " " } }],
  ["/payload/package", { kind: "research_package", payload: { package: "asset:edge:a" } }],
  ["/payload/package", { kind: "research_package", payload: { package: "pkgver:npm:a@latest" } }],
])("a command is refused at %s", async (path, body) => {
  await expect(newCoordinator().queue(body)).rejects.toMatchObject({ errors: [{ path }] });
});

test("only the fields of its kind are stored, and text is redacted", async () => {
  const control = newCoordinator();
  const payload = { finding: FINDING, note: `saw ${SECRET}`, package: "pkg:pypi/Foo_Bar", shell: "private" };
  const { id } = await control.queue({ kind: "triage", runner: "alpha", payload });
  expect((await control.queue({ kind: "research-package", payload })).payload).toEqual({ package: "pkg:pypi:foo-bar" });
  const { lease } = await control.claimCommand({ runner: "alpha" });
  await control.reportCommand(id, { lease, state: "failed", detail: SECRET });
  const stored = JSON.stringify(control.store.sqlite.query("SELECT * FROM control_commands").all());
  expect(stored).toContain("saw ");
  expect(stored).not.toMatch(/private|aB3dE5/);
});

test("a runner under another field's name is refused, and not dropped", async () => {
  const control = newCoordinator();
  for (const field of ["runner_id", "Runner", "machine", "target"]) {
    await expect(control.queue({ kind: "run_cycle", [field]: "alpha" })).rejects.toThrow('the field "runner"');
  }
  await expect(control.heartbeat({ runner_id: "alpha" })).rejects.toThrow("/runner: Expected the machine's name");
});

test("one runner's queue is bounded, is listed in pages, and is pruned", async () => {
  const control = newCoordinator();
  const { each } = CONTROL_LIMITS.openCommands;
  const body = { kind: "run_cycle", runner: "gone" };
  for (let count = 0; count < each; count++) await control.queue(body);
  await expect(control.queue(body)).rejects.toThrow("The queue is full");
  const { id } = await control.queue({ kind: "backfill" });
  const first = await control.commands({ limit: 2 });
  const next = await control.commands({ limit: 2, cursor: first.next_cursor ?? "" });
  expect([...first.items, ...next.items]).toEqual((await control.commands({ limit: 4 })).items);
  await expect(control.command("a")).rejects.toThrow('Cannot tell which command "a" means');
  expect((await control.command(id.slice(0, -2).toLowerCase())).id).toBe(id);

  for (const [days, queued, canceled] of [
    [29, each + 1, 0],
    [2, 0, each + 1],
    [31, 0, 0],
  ] as const) {
    control.advanceClock(days * DAY);
    await control.prune();
    expect((await control.status()).commands).toMatchObject({ queued, canceled });
  }
});

test("the length of a lease is a setting", () => {
  expect([undefined, "2"].map(parseLeaseSeconds)).toEqual([60, 2]);
  for (const text of ["0", "soon"]) expect(() => parseLeaseSeconds(text)).toThrow("SECOPS_LEASE_SECONDS");
});

test("a triage for a prefix that several findings share lists them", async () => {
  const control = newCoordinator();
  const ids = [FINDING, "OCF-00000000000000A2"];
  const entities = ids.map((id) => ({ id: `finding:svc:${id}`, type: "finding" }));
  await control.sync({ source: "runner:alpha", entities });
  await expect(control.queue({ kind: "triage", payload: { finding: "OCF-00", note: "Seen" } })).rejects.toMatchObject({
    code: "not_found",
    errors: [{ path: "/payload/finding", message: `Cannot tell which finding "OCF-00" means: ${ids.join(", ")}` }],
  });
});
