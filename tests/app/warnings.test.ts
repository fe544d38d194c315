import { expect, test } from "bun:test";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openStore, writeMeta } from "../../db/mod.ts";
import { runCheck } from "../../src/app/check.ts";
import { checkHealth, probeHealth } from "../../src/app/health/mod.ts";
import { createApp } from "../../src/app/mod.ts";
import { runLive } from "../../src/app/scan.ts";
import { dismissWarning } from "../../src/app/warnings.ts";
import { appendAudit, verifyAudit } from "../../src/audit/mod.ts";
import { loadConfig } from "../../src/base/settings/mod.ts";
import { scanSummaryLines } from "../../src/interfaces/cli/scan.ts";
import { PLAIN_SCREEN } from "../../src/interfaces/cli/terminal/mod.ts";
import { readWarnings } from "../../src/warnings/mod.ts";
import { Receiver } from "../delivery/receiver.ts";
import { commands, header, SESSIONS } from "../runtimes/openclaw-records.ts";
import { scratch } from "../runtimes/scratch.ts";

const ROOT = join(import.meta.dir, "../..");

/** A home with two agents' folders and nothing to report, and a webhook. */
function quietMachine() {
  const home = scratch();
  const webhook = new Receiver();
  for (const folder of [".openclaw", ".openclaw-work"]) {
    home.write(`${folder}/${SESSIONS}/s.jsonl`, [header(folder), ...commands("ls")]);
  }
  const config = loadConfig(
    { dataDir: join(home.path, "data") },
    { HOME: home.path, SECOPS_NOTIFY_URL: webhook.origin },
  );
  const store = openStore(config.dbPath);
  return {
    ...{ home, config, store, webhook },
    scan: (options = {}) => runLive(store, config, options),
    codes: () => readWarnings(store, config).map(({ code }) => code),
    told: () =>
      webhook.bodies<{ type: string; warnings: string[] }>().map(({ type, warnings }) => `${type} ${warnings}`),
    summary: (run) =>
      scanSummaryLines({ screen: PLAIN_SCREEN, verbose: false, command: () => "" }, store, run).join(" "),
    [Symbol.dispose]() {
      for (const resource of [store, webhook, home]) resource[Symbol.dispose]();
    },
  };
}

test("a failed scan warns at once, everywhere, and the webhook hears of its start and its end once", async () => {
  using machine = quietMachine();
  const { home, config, store } = machine;
  expect(machine.summary(await machine.scan())).toContain("Nothing needs attention");
  const rule = home.write("data/rules/r.yaml", "rules:\n\t- id: x\n");
  for (const _attempt of [1, 2]) await expect(machine.scan()).rejects.toThrow("r.yaml");

  const health = probeHealth(() => config);
  expect(health.state).toBe("warning");
  expect(health.checks).toContainEqual({
    name: "scan_failed",
    state: "warning",
    informational: false,
    message: expect.stringContaining("r.yaml"),
  });
  expect(runCheck(store, "both")).toMatchObject({ stale: true, warning: expect.stringContaining("scan failed") });
  expect(JSON.stringify([readWarnings(store, config), machine.webhook.bodies()])).not.toContain("r.yaml");

  rmSync(rule);
  await machine.scan({ storedOnly: true });
  expect(machine.codes()).toEqual(["scan_failed"]);
  for (const _attempt of [1, 2]) await machine.scan();
  expect(checkHealth(store, config).state).toBe("ok");
  expect(machine.told()).toEqual([
    "warning scan_failed,policy_not_loaded",
    "warning_ended policy_not_loaded",
    "warning_ended scan_failed",
  ]);
});

test("a warning that the webhook did not take is sent again", async () => {
  using machine = quietMachine();
  machine.webhook.queuedResponders.push(() => new Response("", { status: 500 }));
  for (const _attempt of [1, 2, 3]) await machine.scan({ paths: [join(machine.home.path, "none")] });
  expect(machine.told()).toEqual(Array(2).fill("warning nothing_checked,source_not_read"));
});

test("a scan that is killed has failed, and one that is running or was asked to stop has not", async () => {
  using machine = quietMachine();
  const stop = new AbortController();
  const seen: string[] = [];
  function pause() {
    seen.push(...machine.codes());
    stop.abort();
    stop.signal.throwIfAborted();
  }
  await expect(machine.scan({ signal: stop.signal, observer: { pause } })).rejects.toThrow();
  expect([...seen, ...machine.codes()]).toEqual([]);

  const script = `
    import { openStore } from "${ROOT}/db/mod.ts";
    import { runLive } from "${ROOT}/src/app/scan.ts";
    import { loadConfig } from "${ROOT}/src/base/settings/mod.ts";
    const config = loadConfig({ dataDir: process.env.HOME + "/data" }, process.env);
    await runLive(openStore(config.dbPath), config, { observer: { progress: () => process.kill(process.pid, 9) } });`;
  await Bun.spawn([process.execPath, "-e", script], { env: { HOME: machine.home.path } }).exited;
  expect(machine.codes()).toEqual(["scan_failed"]);
  await machine.scan();
  expect(machine.told()).toEqual(["warning scan_failed", "warning_ended scan_failed"]);
});

test("a step that fails after the scan is a warning", async () => {
  using machine = quietMachine();
  const policy = join(machine.config.dataDir, "guard-policy.json");
  mkdirSync(policy);
  expect(machine.summary(await machine.scan())).toContain("not an all-clear");
  expect(machine.codes()).toEqual(["update_failed"]);
  rmSync(policy, { recursive: true });
  expect((await machine.scan()).warnings).toEqual([]);
});

test("an agent's folder that vanishes warns until it is back or dismissed, and pruning is quiet", async () => {
  using machine = quietMachine();
  const { home, store, config } = machine;
  const folder = join(home.path, ".openclaw-work");
  await machine.scan();
  renameSync(folder, join(home.path, "away"));
  expect(machine.codes()).toEqual(["source_vanished"]);
  expect(machine.summary(await machine.scan())).not.toContain("needs attention");
  renameSync(join(home.path, "away"), folder);
  rmSync(join(folder, SESSIONS, "s.jsonl"));
  expect((await machine.scan()).warnings).toEqual([]);

  rmSync(folder, { recursive: true });
  mkdirSync(folder);
  expect((await machine.scan()).warnings).toMatchObject([{ code: "source_vanished", detail: folder }]);
  const app = createApp(store, config, { warn: () => {} });
  await expect(dismissWarning(app, "source_vanished", { actor: "me", path: "/other" })).rejects.toThrow(folder);
  await dismissWarning(app, "source_vanished", { actor: "me", path: folder });
  expect((await machine.scan()).warnings).toEqual([]);
});

test("a given path is missed only when it is given again", async () => {
  using machine = quietMachine();
  const copy = machine.home.write("copy/s.jsonl", [header("copy"), ...commands("ls")]);
  await machine.scan({ paths: [copy] });
  rmSync(copy);
  expect((await machine.scan()).warnings).toEqual([]);
  await machine.scan({ paths: [copy] });
  expect(machine.codes()).toEqual(["nothing_checked", "source_vanished"]);
  await machine.scan();
  expect(machine.codes()).toEqual(["source_vanished"]);
  writeFileSync(copy, "");
  expect(machine.codes()).toEqual([]);
});

test.each([3, 2500])("an edit to the first of %d audit entries is noticed", async (count) => {
  using machine = quietMachine();
  const { store, config } = machine;
  store.write(() => {
    for (let n = 0; n < count; n++) appendAudit(store, { actor: "me", action: "test", subject: "s", detail: {} });
  });
  await machine.scan();
  for (const [name] of store.sqlite
    .query("SELECT name FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'audit_entries'")
    .values()) {
    store.sqlite.run(`DROP TRIGGER ${name}`);
  }
  store.sqlite.run("UPDATE audit_entries SET actor = 'other' WHERE seq = 1");
  expect(probeHealth(() => config).warnings).toMatchObject([{ code: "audit_broken" }]);
  // A long trail is left to the scans.
  expect(machine.codes()).toEqual(count > 2000 ? [] : ["audit_broken"]);
  store.write(() => writeMeta(store, "audit_checked_at", Date.now() - 2 * count));
  await machine.scan();
  expect([machine.codes(), machine.told()]).toEqual([["audit_broken"], ["warning audit_broken"]]);
});

test.each([
  "UPDATE audit_entries SET actor = 'other' WHERE seq = 2",
  "DELETE FROM audit_entries WHERE seq = (SELECT max(seq) FROM audit_entries)",
  "DELETE FROM meta WHERE key = 'audit_head'",
])("a dismissed break stays on record, and hides no other: %s", async (edit) => {
  using machine = quietMachine();
  const { store, config } = machine;
  const append = () => store.write(() => appendAudit(store, { actor: "me", action: "test", subject: "s", detail: {} }));
  const dismiss = () => dismissWarning(createApp(store, config, { warn: () => {} }), "audit_broken", { actor: "me" });
  for (const _entry of [1, 2, 3]) append();
  await expect(dismiss()).rejects.toThrow("no such warning");
  const triggers = "SELECT name FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'audit_entries'";
  for (const [name] of store.sqlite.query(triggers).values()) store.sqlite.run(`DROP TRIGGER ${name}`);
  const earlier = "UPDATE audit_entries SET subject = 'x' WHERE seq = 1";
  const later = "DELETE FROM audit_entries WHERE seq = (SELECT max(seq) FROM audit_entries)";
  for (const change of [edit, earlier, later]) {
    store.sqlite.run(change);
    await machine.scan();
    expect(machine.codes()).toEqual(["audit_broken"]);
    await dismiss();
    append();
    await machine.scan();
    expect([probeHealth(() => config).state, verifyAudit(store).ok]).toEqual(["ok", false]);
  }
});

test("a machine with no agent can dismiss a scan that checked nothing, until the next such scan", async () => {
  using machine = quietMachine();
  const { store, config, home } = machine;
  const scanNothing = () => runLive(store, { ...config, home: join(home.path, "none"), env: {} });
  await scanNothing();
  await dismissWarning(createApp(store, config, { warn: () => {} }), "nothing_checked", { actor: "me" });
  expect(machine.codes()).toEqual([]);
  await scanNothing();
  expect(machine.codes()).toEqual(["nothing_checked"]);
});
