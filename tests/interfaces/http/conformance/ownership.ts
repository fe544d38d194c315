import { expect, test } from "bun:test";
import type { SyncBody } from "../../../../src/contracts/mod.ts";
import { expectRejection, machineAt } from "./control.ts";
import { machineBatch, machineIds, typeOf } from "./machine-records.ts";
import { batch, clientFor, type Target } from "./target.ts";

const FUTURE = "2999-01-01T00:00:00.000Z";

/** Each way for a sync to name an entity. `own` is the sender's entity of the same type. */
function waysToName(id: string, own: string): Partial<SyncBody>[] {
  return [
    { entities: [{ id, type: typeOf(id), valid_to: "2020-01-01T00:00:00.000Z" }] },
    { evidence: [{ entity_id: id, locator: `event:${"0".repeat(16)}`, summary: "event" }] },
    { events: [{ entity_id: id, type: "finding.note" }] },
    { merges: [{ from: id, into: own }] },
    { merges: [{ from: own, into: id }] },
    { withdrawals: [{ id }] },
  ];
}

export function ownershipSuite(target: () => Target): void {
  const machines = () => [machineAt(target(), "alpha"), machineAt(target(), "beta")] as const;
  const asBeta = (records: Partial<SyncBody>) => batch(target(), { source: "runner:beta", ...records });

  /** What a reader sees of each entity, without the ages, which the clock changes. */
  async function views(ids: object): Promise<string> {
    const client = clientFor(target());
    const seen = await Promise.all(Object.values(ids).flatMap((id) => [client.entity(id), client.timeline(id)]));
    return JSON.stringify(seen).replace(/"age_seconds":\d+/g, "");
  }

  // With an unlabelled token nothing records an owner, just as in a database that version 1.0 filled.
  for (const [token, seed, ownSeed] of [
    ["its label", "b1", "b2"],
    ["no label", "b3", "b4"],
  ] as const) {
    test(`no record that a runner sent with ${token} can be touched by another machine`, async () => {
      const [[alpha, beta], theirs, own] = [machines(), machineIds(seed), machineIds(ownSeed)];
      await (token === "no label" ? clientFor(target()) : alpha).sync(machineBatch(target(), "alpha", theirs));
      await beta.sync(machineBatch(target(), "beta", own));
      const before = await views(theirs);
      const links = [
        { type: "RUNS_ON_ASSET", from: theirs.session, to: own.asset },
        { type: "MANIFEST_ON_ASSET", from: theirs.manifest, to: own.asset },
        { type: "FINDING_SUPPORTED_BY_EVIDENCE", from: own.finding, to: theirs.evidence },
        { type: "CASE_GROUPS_ALERT", from: own.case, to: theirs.alert },
      ];
      const attempts = [
        ...Object.entries(theirs).flatMap(([kind, id]) => waysToName(id, Reflect.get(own, kind))),
        ...links.flatMap((link) => [{ relationships: [link] }, { withdrawals: [link] }]),
      ];
      const outcomes = new Set<string>();
      for (const records of attempts) {
        const late = { ...records, observed_at: FUTURE };
        const [asOther, asRunner] = await Promise.all(
          [batch(target(), late), asBeta(late)].map((body) =>
            beta.sync(body).then(
              () => "copied",
              ({ code }) => code,
            ),
          ),
        );
        expect([records, asOther]).toEqual([records, "wrong_token"]);
        outcomes.add(asRunner);
      }
      expect([...outcomes].sort()).toEqual(["copied", "wrong_token"]);
      expect(await views(theirs)).toBe(before);
    });
  }

  test("another spelling, an alias or a name does not pass for another machine's record", async () => {
    const [[alpha, beta], theirs, own] = [machines(), machineIds("b5"), machineIds("b6")];
    await alpha.sync(machineBatch(target(), "alpha", theirs));
    const [key, uuid] = [theirs.finding.slice(-20), theirs.session.slice(-36)];
    const spellings = [
      theirs.alert.toLowerCase(),
      ` ALERT:SVC: ${key}-1`,
      `alert:svc:${key}-9`,
      `finding:other:${key}`,
      `finding:svc:${key}0`,
      `manifest:svc:${"B5".repeat(16)}-7`,
      `automation_run:aider:${uuid}`,
      `automation_run:codex.copy-0:${uuid}`,
    ];
    const entities = [
      ...spellings.map((id) => ({ id, type: typeOf(id.trim().toLowerCase()) })),
      ...[key, `\u200b${key.toLowerCase()}`, theirs.evidence].map((alias) => {
        return { id: "advisory:osv:A-1", type: "advisory", aliases: [alias] };
      }),
      { id: own.asset, type: "asset", name: "alpha" },
    ];
    for (const entity of entities)
      await expectRejection(beta.sync(batch(target(), { entities: [entity] })), "wrong_token");
    await beta.sync(batch(target(), { entities: [{ id: "asset:aaa:first", type: "asset", aliases: [uuid] }] }));
    expect((await beta.entity(uuid)).entity.id).toBe(theirs.session);
  });

  test("a copied transcript gives the second machine its own session and evidence, and packages stay shared", async () => {
    const [[alpha, beta], first] = [machines(), machineIds("b7")];
    const second = { ...machineIds("b8"), session: first.session, evidence: first.evidence };
    const entities = [{ id: "pkgver:npm:of-both@1.0.0", type: "package_version" }];
    await alpha.sync(machineBatch(target(), "alpha", first));
    await alpha.sync(batch(target(), { source: "runner:alpha", entities }));
    const before = await views(first);
    await beta.sync(machineBatch(target(), "beta", second));
    await beta.sync(asBeta({ entities }));
    expect(await views(first)).toBe(before);
    expect((await beta.entity("pkgver:npm:of-both@1.0.0")).provenance).toHaveLength(2);
    const related = (await beta.entity(second.finding)).related.map(({ entity }) => entity);
    expect(related.find(({ type }) => type === "automation_run")).toMatchObject({
      id: expect.stringMatching(new RegExp(`:codex\\.copy-\\w+:${first.session.slice(-36)}$`)),
      source: "runner:beta",
    });
    expect(related.map(({ type }) => type)).toContain("evidence");
  });

  test("a machine that reports a finding first blocks its owner in plain sight", async () => {
    const [[alpha, beta], ids] = [machines(), machineIds("b9")];
    await alpha.heartbeat({ runner: "alpha" });
    await beta.sync(asBeta({ events: [{ entity_id: ids.alert, type: "finding.note" }] }));
    await expectRejection(alpha.sync(machineBatch(target(), "alpha", ids)), "wrong_token");
    expect((await alpha.status({ runner: "alpha" })).runners).toMatchObject([
      { refused: { id: ids.finding, owner: "beta" } },
    ]);
  });

  test("a mention keeps no record from the machine that it derives from", async () => {
    const [[alpha, beta], ids] = [machines(), machineIds("bc")];
    const events = Object.values(ids).map((entity_id) => ({ entity_id }));
    const entities = [ids.session, ids.alert].map((id) => ({ id, type: typeOf(id), name: "Early" }));
    await beta.sync(batch(target(), { events, entities, observed_at: FUTURE }));
    await alpha.sync(machineBatch(target(), "alpha", ids));
    for (const { id } of entities)
      expect((await alpha.entity(id)).provenance).toMatchObject([{ source: "runner:alpha" }]);
    await expectRejection(beta.sync(batch(target(), { events })), "wrong_token");
  });

  test("two labels may describe one record of any type that no runner has reported", async () => {
    const entities = [
      "asset:aws:web-1",
      "repository:github.com:acme/shop",
      "finding:scanner:17",
      "evidence:svc:build-log",
      "automation_run:jenkins:7d444840-9dc0-11d1-b245-5ffdce74fad2",
      `deployment:k8s:${"bd".repeat(16)}-3`,
    ].map((id) => ({ id, type: typeOf(id) }));
    for (const [n, label] of machines().entries()) await label.sync(batch(target(), { source: `tool-${n}`, entities }));
    for (const { id } of entities) expect((await machines()[0].entity(id)).provenance).toHaveLength(2);
  });

  test("what another machine claimed before the owner came does not outrank the owner", async () => {
    const [[alpha, beta], ids] = [machines(), machineIds("ba")];
    const entities = [{ id: ids.finding, type: "finding" }];
    await clientFor(target()).sync(batch(target(), { entities }));
    const closed = entities.map((entity) => ({ ...entity, properties: { status: "closed" } }));
    await beta.sync(batch(target(), { source: "planted", observed_at: FUTURE, entities: closed }));
    await alpha.sync(machineBatch(target(), "alpha", ids));
    expect((await alpha.entity(ids.finding)).entity.properties.status).toBe("open");
  });

  test("a machine cannot use up another's idempotency key", async () => {
    const [[alpha, beta], key] = [machines(), "alpha:7:next"];
    await beta.sendSync(JSON.stringify(asBeta({})), key);
    const body = JSON.stringify(machineBatch(target(), "alpha", machineIds("bb")));
    const receipt = await alpha.sendSync(body, key);
    expect(receipt.idempotency_key).toBe(key);
    expect(await alpha.sendSync(body, key)).toEqual(receipt);
    await expectRejection(alpha.sendSync(JSON.stringify(batch(target())), key), "idempotency_key_reused");
  });
}
