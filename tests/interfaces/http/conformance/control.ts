import { expect, test } from "bun:test";
import type { ProblemCode } from "../../../../src/base/mod.ts";
import { type Client, failureOf } from "../../../../src/client/mod.ts";
import type { SyncBody } from "../../../../src/contracts/mod.ts";
import { operationsAt, schemaViolations } from "./document.ts";
import { batch, clientFor, type Deployment, expectProblem, get, MACHINE_TOKENS, type Target } from "./target.ts";

export const CONTROL = "/api/v1/control";

export function machineAt(deployment: Deployment, name: keyof typeof MACHINE_TOKENS): Client {
  return clientFor({ ...deployment, tokens: { ...deployment.tokens, bridge: MACHINE_TOKENS[name] } });
}

export async function expectRejection(call: Promise<unknown>, code: ProblemCode, path?: string): Promise<void> {
  const error = await call.catch((thrown) => thrown);
  expect(error).toMatchObject({ code, ...(path && { errors: [{ path }] }) });
}

/** Every command here is addressed, so that no test takes another's. */
export function controlSuite(target: () => Target): void {
  test("a command is queued once, claimed, renewed and reported, and each step may be repeated", async () => {
    const [client, runner] = [clientFor(target()), "steady"];
    const queued = await client.queueCommand({ kind: "run_cycle", runner }, { key: "steady-1" });
    expect(await client.queueCommand({ runner, kind: "run_cycle" }, { key: "steady-1" })).toEqual(queued);
    await expectRejection(
      client.queueCommand({ kind: "backfill", runner }, { key: "steady-1" }),
      "idempotency_key_reused",
    );
    expect(await client.claimCommand({ runner: "other" })).toEqual({ command: null, lease: null });

    const claim = await client.claimCommand({ runner, claim_key: "first" });
    expect(claim.command).toMatchObject({ id: queued.id, state: "running", claimed_by: runner, attempts: 1 });
    expect(await client.claimCommand({ runner, claim_key: "first" })).toEqual(claim);
    const lease = claim.lease ?? "";
    expect(JSON.stringify(await client.commands({ runner }))).not.toContain(lease);
    expect(await client.renewCommand(queued.id, { lease })).toMatchObject({ state: "running" });
    await expectRejection(client.reportCommand(queued.id, { lease: "guess", state: "failed" }), "lease_lost");

    const done = await client.reportCommand(queued.id, { lease, state: "degraded", detail: "one collector" });
    expect(done).toMatchObject({ state: "degraded", detail: "one collector", lease_expires_at: null });
    expect(await client.reportCommand(queued.id, { lease, state: "degraded" })).toEqual(done);
    await expectRejection(client.reportCommand(queued.id, { lease, state: "failed" }), "invalid_transition");
    await expectRejection(client.cancelCommand(queued.id), "invalid_transition");
    expect(await client.commands({ runner, state: "Degraded" })).toEqual({ items: [done], next_cursor: null });
  });

  test("of many claims through two servers one wins, and a cancel takes its lease", async () => {
    const clients = [target().url, target().twinUrl].map((url) => clientFor({ ...target(), url }));
    const crowd = Array.from({ length: 4 }, () => clients).flat();
    const runner = "crowded";
    const queued = await Promise.all(
      crowd.map((one) => one.queueCommand({ kind: "backfill", runner }, { key: runner })),
    );
    expect(new Set(queued.map(({ id }) => id)).size).toBe(1);
    const won = (await Promise.all(crowd.map((one) => one.claimCommand({ runner })))).filter(({ lease }) => lease);
    expect(won).toHaveLength(1);

    const [client, id, lease] = [clientFor(target()), queued[0]?.id ?? "", won[0]?.lease ?? ""];
    expect(await client.cancelCommand(id)).toMatchObject({ state: "canceled", attempts: 1 });
    await expectRejection(client.renewCommand(id, { lease }), "lease_lost");
    await expectRejection(client.reportCommand(id, { lease, state: "succeeded" }), "lease_lost");
  });

  test("status shows the latest heartbeat and snapshot, as published, and only in their workspace", async () => {
    const [client, runner] = [clientFor(target()), "beating"];
    const outbox = { depth: 2, bytes: 900, set_aside: 0 };
    const head = (sequence: number) => ({ sequence, hash: "a".repeat(64) });
    await client.heartbeat({ runner, sequence: 7, state: "succeeded", audit_head: head(9) });
    await client.heartbeat({ runner, sequence: 8, state: "degraded", outbox, audit_head: head(4) });
    expect(await client.heartbeat({ runner, sequence: 7, state: "succeeded" })).toMatchObject({ current: false });
    const snapshot = { runner, sequence: 8, state: "degraded", severity_breakdown: { HIGH: 1 } };
    await client.sendSnapshot(JSON.stringify({ ...snapshot, command_line: "private" }), "beating-8");
    const { id } = await client.queueCommand({ kind: "run_detection", runner });

    const { runners } = await client.status({ runner });
    expect(runners).toMatchObject([
      { state: "degraded", outbox, silent: false, audit_alarm: { reason: "went_backwards" } },
    ]);
    expect<unknown>(runners[0]?.snapshot).toEqual(snapshot);
    const reads = (await operationsAt(target().url)).filter(
      ({ path, role }) => path.startsWith(CONTROL) && role === "read",
    );
    expect(reads).toHaveLength(3);
    for (const operation of reads) {
      const response = await get(target(), operation.path.replace("{id}", id));
      expect(schemaViolations(operation, await response.json())).toEqual([]);
    }
    const neighbour = clientFor(target().neighbour);
    expect((await neighbour.status()).runners).toEqual([]);
    expect((await neighbour.claimCommand({ runner })).command).toBeNull();
    await expectRejection(neighbour.cancelCommand(id), "not_found");
    await expectProblem(get(target(), `${CONTROL}/commands?state=lost`), "invalid_request", "state");
  });

  test("a labelled token may only act for its own machine at the coordinator", async () => {
    const [alpha, beta] = [machineAt(target(), "alpha"), machineAt(target(), "beta")];
    await alpha.heartbeat({ runner: "alpha", asset: "asset:edge:by-heartbeat" });
    await expectRejection(beta.heartbeat({ runner: "alpha" }), "wrong_token", "/runner");
    await expectRejection(
      beta.heartbeat({ runner: "beta", asset: "asset:edge:by-heartbeat" }),
      "wrong_token",
      "/asset",
    );
    await expectRejection(beta.snapshot({ runner: "alpha", sequence: 1, state: "failed" }), "wrong_token");
    const { id } = await alpha.queueCommand({ kind: "run_cycle", runner: "alpha" });
    await expectRejection(beta.claimCommand({ runner: "alpha" }), "wrong_token");
    const lease = (await alpha.claimCommand({ runner: "alpha" })).lease ?? "";
    await expectRejection(beta.renewCommand(id, { lease }), "wrong_token");
    await expectRejection(beta.reportCommand(id, { lease, state: "failed" }), "wrong_token");
    expect(await alpha.reportCommand(id, { lease, state: "succeeded" })).toMatchObject({ state: "succeeded" });
  });

  test("a labelled token syncs nothing of another machine, and triage finds the owner", async () => {
    const [alpha, beta] = [machineAt(target(), "alpha"), machineAt(target(), "beta")];
    const finding = { id: "finding:svc:OCF-A1FA000000000001", type: "finding" };
    const asset = { id: `asset:edge:${"a1".repeat(16)}`, type: "asset" };
    const own = { id: "finding:svc:OCF-BE7A000000000001", type: "finding" };
    await alpha.sync(batch(target(), { source: "runner:alpha", entities: [finding, asset] }));

    const violations: [string, Partial<SyncBody>][] = [
      ["/source", { source: "runner:alpha" }],
      ["/entities/0/source", { entities: [{ ...own, source: " Runner:alpha" }] }],
      ["/entities/1/id", { entities: [own, { ...finding, id: finding.id.toLowerCase() }] }],
      ["/entities/1/id", { entities: [own, { ...asset, id: "asset:edge:alpha" }] }],
      ["/entities/0/aliases/0", { entities: [{ ...own, aliases: [finding.id] }] }],
      ["/relationships/0/to", { relationships: [{ type: "FINDING_ON_ASSET", from: own.id, to: asset.id }] }],
      ["/evidence/0/entity_id", { evidence: [{ entity_id: finding.id, locator: "x", summary: "" }] }],
      ["/events/0/entity_id", { events: [{ entity_id: asset.id }] }],
      ["/merges/0/from", { merges: [{ from: finding.id, into: own.id }] }],
      ["/merges/0/into", { merges: [{ from: own.id, into: finding.id }] }],
      ["/withdrawals/0/id", { withdrawals: [{ id: finding.id }] }],
    ];
    for (const [path, records] of violations) {
      await expectRejection(beta.sync(batch(target(), { entities: [own], ...records })), "wrong_token", path);
    }
    await expectRejection(beta.entity(own.id), "not_found");
    await beta.sync(batch(target(), { entities: [own, { id: "pkg:npm:of-nobody", type: "package" }] }));
    await clientFor(target()).sync(batch(target(), { entities: [finding, own] }));

    const triage = (typed: string) =>
      beta.queueCommand({ kind: "triage", payload: { finding: typed, status: "closed" } });
    const command = await triage("ocf-a1fa");
    expect(command).toMatchObject({ runner: "alpha", payload: { finding: "OCF-A1FA000000000001" } });
    await beta.cancelCommand(command.id);
    await expectRejection(triage("OCF-DEAD"), "not_found", "/payload/finding");
  });

  test("a renamed machine gets the findings and open commands of its old name", async () => {
    const [client, beta] = [clientFor(target()), machineAt(target(), "beta")];
    const entities = [{ id: "finding:svc:OCF-01D0000000000001", type: "finding" }];
    const asBeta = batch(target(), { source: "runner:beta", entities });
    await client.heartbeat({ runner: "old" });
    await client.sync(batch(target(), { source: "runner:old", entities }));
    const { id } = await client.queueCommand({ kind: "triage", payload: { finding: "OCF-01D0", note: "Seen" } });
    await expectRejection(beta.sync(asBeta), "wrong_token");

    const names = { from: "old", to: "beta" };
    await expectRejection(client.renameRunner({ ...names, to: "old" }), "invalid_request", "/to");
    expect(await client.renameRunner(names)).toEqual({ ...names, entities: 1, commands: 1 });
    await beta.sync(asBeta);
    expect(await client.cancelCommand(id)).toMatchObject({ runner: "beta" });
    expect((await client.status({ runner: "old" })).runners).toEqual([]);
    await expectRejection(client.renameRunner(names), "not_found", "/from");
  });

  test("of two machines that want one asset at once, one gets it", async () => {
    const body = batch(target(), { entities: [{ id: "asset:edge:contested", type: "asset" }] });
    const rivals = [machineAt(target(), "alpha"), machineAt({ ...target(), url: target().twinUrl }, "beta")];
    const outcomes = rivals.map((rival) =>
      rival.sync(body).then(
        () => "taken",
        ({ code }) => code,
      ),
    );
    expect((await Promise.all(outcomes)).sort()).toEqual(["taken", "wrong_token"]);
  });

  test("exact bytes go under their key, and a failure tells what to do about it", async () => {
    const client = clientFor(target());
    const bytes = new TextEncoder().encode(JSON.stringify(batch(target())));
    expect(await client.sendSync(bytes, "exact")).toEqual(await client.sendSync(bytes, "exact"));
    const failure = (text: string): Promise<unknown> => client.sendSync(text, "exact-2").catch(failureOf);
    expect(await failure("{")).toEqual({ kind: "refused", code: "malformed_payload" });
    expect(await failure(JSON.stringify(batch(target().neighbour)))).toEqual({
      kind: "denied",
      code: "workspace_out_of_scope",
    });
  });
}
