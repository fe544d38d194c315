import { expect, test } from "bun:test";
import { appendFileSync, linkSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tables } from "../../../../db/mod.ts";
import type { Remediation } from "../../../../src/contracts/mod.ts";
import { addIndicators, promoteCandidate } from "../../../../src/response/cases/mod.ts";
import { checkPackage, importAdvisories } from "../../../../src/supply-chain/mod.ts";
import { useFolders } from "../../../db/scratch.ts";
import { ruleMatch } from "../../../findings/finding-fixture.ts";
import { advisory, lock, onlyFinding, publish } from "../../../supply-chain/matching/fixtures.ts";
import { ExecutorFixture, SECRET } from "./fixture.ts";

const folder = useFolders();

function publishDetail({ plan }: Remediation): { path: string; record: Record<string, unknown> } {
  return plan.detail as ReturnType<typeof publishDetail>;
}

test("writes the planned record, which imports and matches until it is withdrawn", async () => {
  using fixture = new ExecutorFixture("publish", folder());
  const details = `Seen in ${fixture.home}/app with ${SECRET}`;
  const action = await fixture.executed("pypi:Evil_Lib@1.2.0", { details, malicious: "yes" });
  const { path, record } = publishDetail(action);
  expect(JSON.parse(readFileSync(path, "utf8"))).toEqual(record);
  expect(record.details).toStartWith("Seen in ~/app");
  expect(record.details).not.toContain(SECRET);
  expect((await importAdvisories(fixture.store, [dirname(path)])).problems).toEqual([]);
  expect(checkPackage(fixture.store, "evil-lib==1.2.0").matches).toMatchObject([{ severity: "CRITICAL" }]);
  expect(checkPackage(fixture.store, "evil-lib==1.2.1").matches).toEqual([]);

  await fixture.rollback(action);
  await importAdvisories(fixture.store, [path]);
  expect(checkPackage(fixture.store, "evil-lib==1.2.0").matches).toEqual([]);
  expect(publishDetail(await fixture.executed("pypi:evil-lib@1.2.0")).record.id).toBe(`${record.id}-2`);
});

test("takes only public facts from a finding, a candidate and a case", async () => {
  using fixture = new ExecutorFixture("publish", folder());
  const { store } = fixture;
  await publish(store, advisory("MAL-2026-1", "bad-pad"));
  await lock(store, "private-project", ["bad-pad@1.0.0"]);
  const finding = onlyFinding(store).id;
  const times = { publishedAt: 1, createdAt: 1, updatedAt: 1, revision: 1 };
  const release = { id: "CAN-00000000000000AA", ecosystem: "npm", name: "odd-pad", version: "2.0.0" } as const;
  const reasons = [{ code: "look_alike_name" as const, detail: "Looks like private-pad" }];
  store.db
    .insert(tables.candidates)
    .values({ ...release, ...times, reasons, severity: "HIGH", state: "new" })
    .run();
  const { id } = promoteCandidate(store, release.id, { actor: "private", title: "private", findings: [finding] });
  addIndicators(store, id, { values: ["npm:bad-pad@1.0.1", "private.example.com"], actor: "private" });

  const records = [];
  for (const target of [finding, "can-00", id]) records.push(publishDetail(await fixture.propose(target)).record);
  expect(JSON.stringify(records)).not.toContain("private");
  expect(records).toMatchObject([
    { summary: "Malicious code in bad-pad", related: ["MAL-2026-1"] },
    { details: expect.stringContaining("resembles"), database_specific: { severity: "HIGH" } },
    { summary: "Security issue in 2 packages", affected: [{ versions: ["1.0.0", "1.0.1"] }, { versions: ["2.0.0"] }] },
  ]);
});

test("refuses a target without a version, and an ID that is a path", async () => {
  using fixture = new ExecutorFixture("publish", folder());
  fixture.book.record(fixture.book.event(0, [ruleMatch("leak", "HIGH")]));
  await expect(fixture.propose(fixture.book.firstId)).rejects.toThrow("no exact version");
  await expect(fixture.propose("pkg:npm:a")).rejects.toThrow("no exact version");
  await expect(fixture.propose("npm:a@1.0.0", { id: "A-1/../../b" })).rejects.toThrow("id:");
});

test("overwrites neither another record nor an edit", async () => {
  using fixture = new ExecutorFixture("publish", folder(), { SECOPS_PUBLICATION_DIR: "~/osv" });
  const second = await fixture.approved("npm:b@1.0.0", { id: "ACME-1" });
  const first = await fixture.executed("npm:a@1.0.0", { id: "ACME-1" });
  await expect(fixture.execute(second)).rejects.toThrow("another record");
  await expect(fixture.propose("npm:c@1.0.0", { id: "ACME-1" })).rejects.toThrow("exists");
  appendFileSync(join(fixture.home, "osv/ACME-1.json"), " ");
  await expect(fixture.rollback(first)).rejects.toThrow("edited");
});

test("clears the draft that a kill left, at either end", async () => {
  using fixture = new ExecutorFixture("publish", folder(), { SECOPS_PUBLICATION_DIR: "~/osv" });
  const action = await fixture.approved("npm:a@1.0.0", { id: "ACME-1" });
  const { path, record } = publishDetail(action);
  const draft = fixture.write(`osv/.${action.id}.secops-draft`, "{ half");
  fixture.interrupt(action, "execute");
  await fixture.execute(action);
  linkSync(path, draft);
  fixture.interrupt(action, "rollback");
  await fixture.rollback(action);
  expect(readdirSync(dirname(path))).toEqual(["ACME-1.json"]);
  expect(JSON.parse(readFileSync(path, "utf8"))).toMatchObject({ id: record.id, withdrawn: expect.any(String) });
});
