import { expect, test } from "bun:test";
import { NO_SUCH_FINDING } from "../../../../src/contracts/mod.ts";
import { expectRejection, machineAt } from "./control.ts";
import { machineBatch, machineIds } from "./machine-records.ts";
import { clientFor, expectProblem, type Target } from "./target.ts";

export function machinesSuite(target: () => Target): void {
  const client = () => clientFor(target());
  const statusOf = async (runner: string) => (await client().status({ runner })).runners[0];
  const stateOf = async (id: string) => (await client().entity(id)).entity.properties.status;
  const assetsOf = async (q: string) => (await client().search({ type: "asset", q })).items.map(({ id }) => id).sort();
  const close = (finding: string) => client().queueCommand({ kind: "triage", payload: { finding, status: "closed" } });

  const acknowledge = (runner: string, reason = "New disk") => client().acknowledgeNotices({ runner, reason });
  const noticesOf = async (runner: string) =>
    (await client().status()).notices?.filter(({ runners }) => runners.includes(runner)).map(({ code }) => code);

  /** One cycle of the data folder with this seed, whose audit trail has this many entries. */
  async function report(runner: string, seed: string, entries = 5) {
    const ids = machineIds(seed);
    await client().sync(machineBatch(target(), runner, ids));
    await client().heartbeat({ runner, asset: ids.asset, audit_head: { sequence: entries, hash: seed.repeat(32) } });
    return ids;
  }

  test("a reinstalled machine shows once, with an alarm, and its earlier findings can be triaged", async () => {
    const runner = "reinstalled";
    const earlier = await report(runner, "c1");
    expect(await statusOf(runner)).not.toHaveProperty("identity");
    const current = await report(runner, "c2", 9);
    expect(await assetsOf(runner)).toEqual([current.asset]);
    expect(await statusOf(runner)).toMatchObject({
      identity: { kind: "reinstalled", other_assets: [earlier.asset] },
      audit_alarm: { reason: "changed" },
    });
    const related = (await client().entity(current.asset)).related.map(({ entity }) => entity.id);
    expect(related).toContain(earlier.finding);
    expect(related.filter((id) => id.startsWith("manifest:"))).toEqual([current.manifest]);
    expect(await stateOf(earlier.finding)).toBe("open");

    const { id } = await close(earlier.finding);
    const lease = (await client().claimCommand({ runner })).lease ?? "";
    const failure = { lease, state: "failed", detail: NO_SUCH_FINDING } as const;
    const done = await client().reportCommand(id, failure);
    expect(done).toMatchObject({ state: "succeeded", detail: expect.stringContaining("no longer has this finding") });
    expect(await client().reportCommand(id, failure)).toEqual(done);
    expect(await Promise.all([earlier.finding, earlier.alert, current.finding].map(stateOf))).toEqual([
      "closed",
      "closed",
      "open",
    ]);
  });

  test("a reinstall does not replace an audit alarm, and a new name does not clear it", async () => {
    await report("alarmed", "c3", 9);
    await report("alarmed", "c3", 4);
    const { audit_alarm } = (await statusOf("alarmed")) ?? {};
    expect(audit_alarm).toMatchObject({ from: { sequence: 9 } });
    await report("alarmed", "c4", 1);
    expect(await statusOf("alarmed")).toMatchObject({ audit_alarm });

    const { asset } = await report("alarmed-anew", "c5");
    await client().renameRunner({ from: "alarmed", to: "alarmed-anew" });
    await report("alarmed-anew", "c5");
    expect(await statusOf("alarmed-anew")).toMatchObject({ audit_alarm, identity: { kind: "reinstalled" } });
    expect(await assetsOf("alarmed")).toEqual([asset]);
  });

  test("two machines that take turns under one name are told apart, and a restored folder is not", async () => {
    const [one, other] = [await report("twin", "c6"), await report("twin", "c7")];
    await report("twin", "c6");
    expect(await assetsOf("twin")).toEqual([one.asset]);
    for (const seed of ["c7", "c6", "c7"]) {
      await report("twin", seed);
      expect(await assetsOf("twin")).toEqual([one.asset, other.asset]);
      expect((await statusOf("twin"))?.identity?.kind).toBe("shared_name");
    }
    for (const { manifest } of [one, other]) await client().entity(manifest);
  });

  test("acknowledged notices stay on the machine and leave the fleet's, until there is a new one", async () => {
    const runner = "acknowledged";
    await report(runner, "d1");
    await report(runner, "d2", 9);
    const before = await statusOf(runner);
    expect(await acknowledge(runner)).toEqual({ runner, notices: ["audit_alarm", "reinstalled"] });
    expect(await acknowledge(runner, "Again")).toEqual({ runner, notices: [] });
    await report(runner, "d2", 10);
    const acknowledged = { at: expect.any(String), by: expect.any(String), reason: "New disk" };
    expect(await statusOf(runner)).toMatchObject({
      audit_alarm: { ...before?.audit_alarm, acknowledged },
      identity: { ...before?.identity, acknowledged },
    });
    expect(await noticesOf(runner)).toEqual([]);

    await report(runner, "d2", 3);
    expect(await noticesOf(runner)).toEqual(["audit_alarm"]);
    await acknowledge(runner);
    await report(runner, "d3", 20);
    expect(await noticesOf(runner)).toEqual(["audit_alarm", "reinstalled"]);
  });

  test("an acknowledged alarm does not cover the one that a rename brings", async () => {
    for (const entries of [9, 4]) {
      await report("joined-from", "d4", entries);
      await report("joined-to", "d5", entries);
    }
    await acknowledge("joined-to");
    await client().renameRunner({ from: "joined-from", to: "joined-to" });
    expect(await noticesOf("joined-to")).toEqual(["audit_alarm"]);
  });

  test("acknowledging needs the operator token, a listed machine and a reason, which is redacted", async () => {
    const runner = "unexplained";
    for (const entries of [9, 4]) await report(runner, "d6", entries);
    const { url, tokens } = target();
    for (const role of ["read", "intelligence", "bridge"] as const) {
      const request = {
        headers: { authorization: `Bearer ${tokens[role]}` },
        body: JSON.stringify({ runner, reason: "Mine" }),
      };
      await expectProblem(
        fetch(`${url}/api/v1/control/acknowledgements`, { method: "POST", ...request }),
        "wrong_token",
      );
    }
    await expectRejection(acknowledge(runner, " "), "invalid_request", "/reason");
    await expectRejection(acknowledge("never-seen"), "not_found", "/runner");
    expect(await noticesOf(runner)).toEqual(["audit_alarm"]);
    const secret = `ghp_${"a1B2".repeat(9)}`;
    await acknowledge(runner, `Restored with ${secret}`);
    const reason = (await statusOf(runner))?.audit_alarm?.acknowledged?.reason;
    expect(reason).toStartWith("Restored with");
    expect(reason).not.toContain(secret);
  });

  test("a refusal after an acknowledgement or a retirement shows again", async () => {
    const [{ asset }, beta] = [await report("original", "d7"), machineAt(target(), "beta")];
    const refuse = () => expectRejection(beta.heartbeat({ runner: "beta", asset }), "wrong_token");
    await beta.heartbeat({ runner: "beta" });
    await refuse();
    expect((await acknowledge("beta")).notices).toContain("refused");
    expect(await noticesOf("beta")).toEqual([]);
    await refuse();
    expect(await noticesOf("beta")).toEqual(["refused"]);

    await client().retireRunner({ runner: "beta" });
    expect(await noticesOf("beta")).toEqual([]);
    await refuse();
    expect(await noticesOf("beta")).toEqual(["cannot_report"]);
    await client().retireRunner({ runner: "beta" });
    expect(await noticesOf("beta")).toEqual([]);
  });

  test("a retired machine leaves the counts and queues, keeps its findings, and shows when it reports", async () => {
    const runner = "retiring";
    const ids = await report(runner, "c8", 9);
    const { id } = await client().queueCommand({ kind: "run_cycle", runner });
    const [{ runner_count }, { orphan_relationships }] = [await client().status(), await client().quality()];
    const retired = await client().retireRunner({ runner });
    expect(retired).toMatchObject({ runner, findings: 1, commands: 1 });
    expect(await client().retireRunner({ runner })).toEqual({ ...retired, commands: 0 });
    expect(await client().status({ runner })).toMatchObject({ runners: [], runner_count: runner_count - 1 });
    expect(await client().quality()).toMatchObject({ orphan_relationships });
    expect(await client().command(id)).toMatchObject({ state: "canceled", detail: expect.stringContaining("retired") });
    await expectRejection(client().queueCommand({ kind: "run_cycle", runner }), "invalid_transition", "/runner");
    expect(await assetsOf(runner)).toEqual([]);
    await expectRejection(client().entity(ids.manifest), "not_found");
    expect(await stateOf(ids.finding)).toBe("open");
    expect(await close(ids.finding)).toMatchObject({ state: "succeeded" });
    expect(await stateOf(ids.finding)).toBe("closed");

    await client().heartbeat({ runner, asset: ids.asset, audit_head: { sequence: 2, hash: "0".repeat(64) } });
    expect(await statusOf(runner)).toMatchObject({ silent: false, audit_alarm: { reason: "went_backwards" } });
    expect(await statusOf(runner)).not.toHaveProperty("identity");
    expect(await assetsOf(runner)).toEqual([ids.asset]);
    await client().entity(ids.manifest);
    await report(runner, "c8");
    expect(await stateOf(ids.finding)).toBe("open");
    await expectRejection(client().retireRunner({ runner: "never-seen" }), "not_found", "/runner");
  });
}
