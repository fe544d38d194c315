import { expect, test } from "bun:test";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Backup } from "../../src/app/backup/mod.ts";
import { exec } from "../../src/app/evaluation/mod.ts";
import { listAudit, verifyAudit } from "../../src/audit/mod.ts";
import { type EntityView, SCHEMA_VERSION } from "../../src/contracts/mod.ts";
import { setStatus } from "../../src/findings/mod.ts";
import { type Projected, readCheckpoints } from "../../src/projection/mod.ts";
import { type Machine, useMachines } from "../e2e/harness.ts";
import { session, UPLOAD } from "../e2e/stories.ts";
import { dumpOntologyContent, incidents, openMachineStore, openOntology, scanSessions } from "../projection/graph.ts";

const newMachine = useMachines();

async function setUp(sessions = incidents(1)): Promise<{ machine: Machine; id: string }> {
  const machine = newMachine();
  await scanSessions(machine, sessions);
  return { machine, id: machine.findings()[0]?.id ?? "" };
}

test("a triage command shows in the ontology at once, under any spelling of the finding's ID", async () => {
  const { machine, id } = await setUp();
  await machine.output("findings", "set-status", id, "triaged");
  for (const typed of [id.toLowerCase(), id.slice(0, 8)]) {
    const { entity } = await machine.json<EntityView>("ontology", "show", typed);
    expect(entity).toMatchObject({ id: `finding:svc:${id}`, properties: { status: "triaged" } });
  }
});

test("triage stands, with a warning, when the projection fails", async () => {
  const { machine, id } = await setUp();
  using store = openMachineStore(machine);
  store.sqlite.run("DROP TABLE entity_events");
  expect(await machine.run("findings", "set-status", id, "closed")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("open → closed"),
    stderr: expect.stringContaining("warning: The ontology is behind"),
  });
});

test("the views draw trees and bars, and spell out the controls in telemetry", async () => {
  const hostile = "\x1b[2J\u202e";
  const { machine, id } = await setUp([{ ...session("one", [exec(`${UPLOAD} # ${hostile}`)]), key: `main${hostile}` }]);
  const views = ["show", "neighbors", "lineage", "timeline"].map((view) => machine.output("ontology", view, id));
  const pages = await Promise.all([...views, machine.output("ontology", "search", "main")]);
  for (const page of pages) {
    expect(page).toContain("\\x1b[2J\\u202e");
    expect(["\x1b", "\u202e"].filter((control) => page.includes(control))).toEqual([]);
  }
  expect(pages[2]).toContain("Upstream\n└─ produced by  automation_run:openclaw:session-one");
  expect(await machine.output("ontology", "risk", id)).toMatch(
    /severity +█{10} 1\.00[\s\S]*asset criticality +unknown/,
  );
  expect(await machine.output("ontology", "quality")).toMatch(/linked findings +1\n/);
});

test("a server gives the same answers as its store, each for its own token", async () => {
  const { machine, id } = await setUp();
  const settings = ["READ", "INTELLIGENCE"].map(
    (role) => `SECOPS_${role}_TOKEN=ana:${role.padEnd(24, "1")},${role.padEnd(24, "2")}\n`,
  );
  const client = newMachine();
  openMachineStore(client)[Symbol.dispose]();
  for (const { data } of [machine, client]) writeFileSync(join(data, "secops.env"), settings.join(""), { mode: 0o600 });
  await using server = machine.spawn(["serve", "--port", "0", "--json"]);
  const { value } = await server.stdout.getReader().read();
  const { url } = JSON.parse(new TextDecoder().decode(value)) as { url: string };
  const ageless = (text: string): string => text.replace(/"age_seconds": \d+/g, "");
  for (const read of [
    ["show", id],
    ["risk", id, "--as-of", "2030-01-01"],
    ["search", "tool", "--type", "package"],
  ]) {
    const args = ["ontology", ...read, "--json"];
    const [local, remote] = await Promise.all([machine.output(...args), client.output(...args, "--url", url)]);
    expect(ageless(remote)).toBe(ageless(local));
  }
});

test("merges and resolutions enter the audit trail, and a refused one does not", async () => {
  const { machine, id } = await setUp(incidents(2));
  using store = openMachineStore(machine);
  const finding = `finding:svc:${id}`;
  const entities = [{ id: finding, type: "finding", properties: { severity: "LOW" } }];
  const body = { schema_version: SCHEMA_VERSION, workspace: "default", source: "siem", entities, relationships: [] };
  await openOntology(store).sync(body, { actor: "siem" });

  expect(await machine.output("ontology", "conflicts")).toMatch(/severity\n +secops +CRITICAL\n +siem +LOW/);
  await machine.output("ontology", "conflicts", "resolve", id, "severity", "--source", "secops");
  expect(await machine.json<object>("ontology", "conflicts")).toEqual({ conflicts: [] });
  await machine.output("ontology", "merge", "session-s1", "session-s0", "--reason", "One conversation");
  await machine.output("ontology", "unmerge", "session-s1");
  expect((await machine.run("ontology", "merge", "session-s1", id)).code).toBe(1);
  expect((await machine.run("ontology", "conflicts", "resolve", id)).code).toBe(2);

  const [subject, into] = ["s1", "s0"].map((name) => `automation_run:openclaw:session-${name}`);
  expect([...listAudit(store)].filter(({ action }) => action.startsWith("ontology."))).toMatchObject([
    { action: "ontology.conflict_resolved", subject: finding, detail: { property: "severity", source: "secops" } },
    { action: "ontology.merged", subject, detail: { into, reason: "One conversation" } },
    { action: "ontology.unmerged", subject, detail: { into } },
  ]);
  expect(verifyAudit(store)).toMatchObject({ ok: true });
});

test("a backfill of a store that does not exist fails and creates nothing", async () => {
  const machine = newMachine();
  const { code, stderr } = await machine.run("ontology", "backfill", "--db-path", join(machine.root, "typo/secops.db"));
  expect([code, stderr]).toEqual([1, expect.stringContaining("There is no store")]);
  expect(readdirSync(machine.root)).toEqual(["state"]);
});

test("a backfill that is killed goes on from its checkpoint", async () => {
  const { machine } = await setUp(incidents(150));
  writeFileSync(join(machine.data, "config.toml"), 'workspace = "fresh"\n');
  using store = openMachineStore(machine);
  const child = machine.spawn(["ontology", "backfill", "--batch-limit", "1"]);
  while (readCheckpoints(store, "fresh").sessions === 0 && child.exitCode === null) await Bun.sleep(2);
  child.kill("SIGKILL");
  await child.exited;

  const { counts, backup } = await machine.json<Projected & { backup: Backup }>("ontology", "backfill");
  expect(counts.sessions).toBeLessThan(150);
  expect(existsSync(backup.path)).toBe(true);
  expect(dumpOntologyContent(store, "fresh")).toEqual(dumpOntologyContent(store));
});

test("a list of conflicts says when there are more, and resolving one brings the projection up to date", async () => {
  const { machine, id } = await setUp();
  using store = openMachineStore(machine);
  const entities = [{ id: `finding:svc:${id}`, type: "finding", properties: { severity: "LOW", runtime: "other" } }];
  const body = { schema_version: SCHEMA_VERSION, workspace: "default", source: "siem", entities, relationships: [] };
  await openOntology(store).sync(body, { actor: "siem" });
  const list = ["ontology", "conflicts", "--limit"];
  expect(await machine.json(...list, "1")).toMatchObject({ conflicts: [{ property: "runtime" }], truncated: true });
  expect(await machine.json(...list, "2")).not.toHaveProperty("truncated");
  expect((await machine.run(...list, "1")).stderr).toBe("There are more. Raise --limit to see them.\n");

  setStatus(store, [id], { to: "triaged", actor: "dana" });
  await machine.output("ontology", "conflicts", "resolve", id, "severity", "--source", "secops");
  expect((await openOntology(store).entity(id)).entity.properties.status).toBe("triaged");
});
