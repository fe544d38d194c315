import { expect, test } from "bun:test";
import { readFinding, setDisposition } from "../../../src/findings/mod.ts";
import { openCase, readCase, removeFromCase } from "../../../src/response/cases/mod.ts";
import { listAdvisories, matchPackages, readAdvisory } from "../../../src/supply-chain/mod.ts";
import { useMachines } from "../../e2e/harness.ts";
import { openMachineStore } from "../../projection/graph.ts";
import { advisory, lock, onlyFinding, packageFindings, publish } from "./fixtures.ts";

const newMachine = useMachines();
const actor = "dana";
const FLAW = advisory("GHSA-2222-3333-4444", "pad", { versions: ["1.0.0"] });
const MALWARE = advisory("MAL-2021-1", "pad", { versions: ["1.0.0"], aliases: ["GHSA-2222-3333-4444"] });

test("a verdict on a vulnerability does not hide that it turns out to be malware", async () => {
  using store = openMachineStore(newMachine());
  await lock(store, "shop", ["pad@1.0.0"]);
  await publish(store, FLAW);
  const { id } = onlyFinding(store);
  setDisposition(store, [id], { to: "accepted_risk", actor });
  expect((await publish(store, MALWARE)).severity_breakdown.CRITICAL).toBe(1);
  const fresh = packageFindings(store).find((finding) => finding.id !== id)?.id ?? "";
  expect(readFinding(store, fresh)).toMatchObject({ status: "open", disposition: "unreviewed" });
  expect(readFinding(store, id)).toMatchObject({
    disposition: "accepted_risk",
    notes: [{ text: expect.stringContaining(fresh) }],
  });

  setDisposition(store, [fresh], { to: "false_positive", actor });
  expect((await lock(store, "mall", ["pad@1.0.0"])).opened).toBe(0);
});

test("a later alert joins the case of its finding, and stays out once it is removed", async () => {
  using store = openMachineStore(newMachine());
  await lock(store, "shop", ["pad@1.0.0"]);
  await publish(store, FLAW);
  const { id } = onlyFinding(store);
  const caseId = openCase(store, { title: "pad", findings: [id], actor }).id;
  const alerts = (): string[] => readCase(store, caseId).alerts.map((alert) => alert.id);
  await publish(store, MALWARE);
  expect(alerts()).toEqual([`${id}-1`, `${id}-2`]);
  removeFromCase(store, caseId, { members: [`${id}-2`], actor });
  store.sqlite.run("DELETE FROM meta WHERE key = 'matched_revision'");
  await matchPackages(store);
  expect(alerts()).toEqual([`${id}-1`]);
});

test("an advisory answers for its whole alias group, until the records that matched are withdrawn", async () => {
  using store = openMachineStore(newMachine());
  const aliases = ["CVE-2026-1111"];
  const matched = (matched: boolean) => [...listAdvisories(store, { matched })].map(({ id }) => id).sort();
  await lock(store, "shop", ["pad@1.0.0", "pad@2.0.0"]);
  await publish(
    store,
    advisory("CVE-2026-1111", "pad", { affected: [] }),
    advisory("GHSA-aaaa", "pad", { aliases, fixed: "1.2.0" }),
    advisory("TEST-1", "pad", { aliases, versions: ["1.0.0"] }),
    advisory("TEST-2", "other", { related: aliases }),
  );
  const found = { name: "pad", version: "1.0.0", advisories: ["GHSA-aaaa", "TEST-1"], fixed: ["1.2.0"] };
  for (const id of ["CVE-2026-1111", "GHSA-aaaa", "TEST-1"])
    expect(readAdvisory(store, id).matched_versions).toEqual([{ id: "pkgver:npm:pad@1.0.0", ...found }]);
  expect(readAdvisory(store, "TEST-2").matched_versions).toEqual([]);
  expect([matched(true), matched(false)]).toEqual([["CVE-2026-1111", "GHSA-aaaa", "TEST-1"], ["TEST-2"]]);

  const withdrawn = "2025-01-01T00:00:00Z";
  await publish(store, advisory("TEST-1", "pad", { aliases, withdrawn }));
  expect(matched(true)).toEqual(["CVE-2026-1111", "GHSA-aaaa"]);
  await publish(store, advisory("GHSA-aaaa", "pad", { aliases, withdrawn }));
  expect(readAdvisory(store, "CVE-2026-1111").matched_versions).toEqual([]);
  expect(matched(true)).toEqual([]);
});
