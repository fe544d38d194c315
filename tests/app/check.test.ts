import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeMeta } from "../../db/mod.ts";
import { runCheck } from "../../src/app/check.ts";
import { Machine } from "../e2e/harness.ts";
import { ScannedStore } from "../interfaces/chat/scanned-store.ts";

test("findings are chosen by attack type, never by title, worst first", () => {
  using scanned = new ScannedStore();
  scanned.add("vulnerability", "CRITICAL", "malware exfiltration");
  const [code, bad, sent] = [
    scanned.add("remote_code", "LOW"),
    scanned.add("malware", "CRITICAL"),
    scanned.add("exfiltration"),
  ];
  const ids = (check: "malware" | "exfil" | "both"): string[] =>
    runCheck(scanned.store, check).findings.map(({ id }) => id);
  expect([ids("malware"), ids("exfil"), ids("both")]).toEqual([[bad, code], [sent], [bad, sent, code]]);
});

test.each(["resources-hijacked", "ransom-note-written"])("%s is malware even if stored as impact alone", (rule) => {
  using scanned = new ScannedStore();
  const [old] = [scanned.add("impact"), scanned.add("impact")];
  scanned.store.sqlite.run("UPDATE finding_rules SET rule = ? WHERE finding_id = ?", [rule, old]);
  expect(runCheck(scanned.store, "malware").findings.map(({ id }) => id)).toEqual([old]);
  expect(runCheck(scanned.store, "exfil").total).toBe(0);
});

test("dismissed and closed findings are left out, and a list that is cut short says so", () => {
  using scanned = new ScannedStore();
  const triage = scanned.store.sqlite.query("UPDATE findings SET status = ?, disposition = ? WHERE id = ?");
  for (const verdict of ["false_positive", "expected", "accepted_risk"])
    triage.run("open", verdict, scanned.add("malware"));
  triage.run("closed", "true_positive", scanned.add("malware"));
  triage.run("in_progress", "true_positive", scanned.add("malware", "LOW"));
  for (let n = 0; n < 24; n++) scanned.add("malware");
  const result = runCheck(scanned.store, "malware");
  expect(result).toMatchObject({ total: 25, severity_breakdown: { HIGH: 24, LOW: 1 }, stale: false });
  expect(result.findings).toHaveLength(20);
  const { truncated, ...rest } = result;
  expect(truncated).toBe(true);
  expect(Object.keys(rest)).toEqual(["check", "total", "severity_breakdown", "findings", "last_run", "stale"]);
  expect(runCheck(scanned.store, "malware", { limit: 25 })).not.toHaveProperty("truncated");
});

test.each([
  [23.9, undefined],
  [24, "24 hours"],
  [100, "4 days"],
  [-5, "future"],
])("a scan %p hours old warns of %p", (hours, words) => {
  using scanned = new ScannedStore();
  const scannedAt = Date.UTC(2026, 2, 1);
  writeMeta(scanned.store, "last_run_at", scannedAt);
  const { stale, warning, last_run } = runCheck(scanned.store, "both", { now: scannedAt + hours * 3_600_000 });
  expect([stale, warning, last_run]).toEqual([
    !!words,
    words && expect.stringContaining(words),
    "2026-03-01T00:00:00.000Z",
  ]);
});

test("with no store, check and chat say so and create none", async () => {
  using scanned = new ScannedStore();
  const machine = new Machine(scanned.folder);
  const [check, chat] = await Promise.all([
    machine.run("check", "EXFIL"),
    machine.run("chat", "--message", "check exfil"),
  ]);
  expect(JSON.parse(check.stdout)).toMatchObject({ check: "exfil", total: 0, last_run: null, stale: true });
  expect(check.stderr).toContain("There is no store");
  expect(chat.stdout).toStartWith("Warning: There is no store");
  expect(existsSync(join(scanned.folder, "data"))).toBe(false);
});
