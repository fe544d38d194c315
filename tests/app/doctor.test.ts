import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { chmodSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Diagnosis, diagnose } from "../../src/app/doctor/mod.ts";
import { type Environment, KNOWN_SETTINGS, loadConfig } from "../../src/base/settings/mod.ts";
import { exportGuardPolicy } from "../../src/guard/policy-export/mod.ts";
import { startServer } from "../../src/interfaces/http/local/mod.ts";
import { filesUnder, type Machine, useMachines } from "../e2e/harness.ts";
import { incidents, openMachineStore, scanSessions } from "../projection/graph.ts";

const newMachine = useMachines();
const ROOT = join(import.meta.dir, "../..");
const [TOKEN, OTHER] = ["plain-words-as-a-bridge-token", "plain-words-as-a-reader-token"];

async function scannedMachine(): Promise<Machine> {
  const machine = newMachine();
  await scanSessions(machine, incidents(1));
  return machine;
}

function runDoctor({ data: dataDir, root, state }: Machine, env: Environment = {}): Promise<Diagnosis> {
  const options = { dataDir, paths: [state], command: (...words: string[]) => words.join(" ") };
  return diagnose(() => loadConfig({ dataDir }, { HOME: root, ...env }), options);
}

/** Every result that is not `ok`, one per line. */
async function listProblems(machine: Machine, env?: Environment): Promise<string> {
  const { checks } = await runDoctor(machine, env);
  return checks
    .flatMap(({ state, check, message, fix }) => (fix ? `${state} ${check}: ${message} > ${fix}` : []))
    .join("\n");
}

test("a healthy machine passes and is left unchanged, and a problem gives exit status 1", async () => {
  const machine = await scannedMachine();
  const contents = (): unknown[] => filesUnder(machine.root).map((path) => [path, Bun.hash(readFileSync(path))]);
  const before = contents();
  expect(await listProblems(machine)).toBe("");
  expect(contents()).toEqual(before);
  expect(await machine.json<Diagnosis>("doctor", machine.state)).toMatchObject({ ok: true });
  chmodSync(machine.data, 0o755);
  expect(await machine.run("doctor", machine.state)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("chmod go-rwx"),
  });
});

test("each wrong setting is named, and no secret is shown", async () => {
  const machine = await scannedMachine();
  writeFileSync(join(machine.data, "secops.env"), `SECOPS_SEIM_TOKEN=${TOKEN}\nSECOPS_DATA_DIR=/x\n`, { mode: 0o644 });
  chmodSync(join(machine.data, "secops.env"), 0o644);
  writeFileSync(join(machine.data, "config.toml"), `retain_event = 5\nmodel_token = "${OTHER}"\n`, { mode: 0o600 });
  const env = {
    SECOPS_ALLOW_UNSIGNED: "1",
    SECOPS_READ_TOKEN: "tiny-one",
    SECOPS_SIEM_URL: "http://ana:hunter2@siem.example.com/hunter2",
    SECOPS_NOTIFY_URL: "https://hooks.example.com/hunter2",
    SECOPS_MODEL_NAME: "small",
  };
  const reported = await listProblems(machine, env);
  for (const expected of [
    "secops.env is open to other users (mode 644)",
    "Did you mean SECOPS_SIEM_TOKEN?",
    "Did you mean retain_events?",
    "SECOPS_DATA_DIR has no effect in secops.env",
    'Cannot take "model_token" from config.toml',
    "Unsigned mode is on",
    "at least 24 characters",
    "SECOPS_SIEM_TOKEN is not",
    "siem.example.com is not encrypted",
    "SECOPS_MODEL_URL is not",
  ]) {
    expect(reported).toContain(expected);
  }
  expect(JSON.stringify(await runDoctor(machine, env))).not.toMatch(/plain-words|tiny-one|hunter2/);
  const duplicateToken = await listProblems(machine, {
    SECOPS_READ_TOKEN: OTHER,
    SECOPS_OPERATOR_TOKEN: OTHER,
    SECOPS_CHAT_AUTH_TOKEN: TOKEN,
  });
  expect(duplicateToken).toMatch(/same token in both.*chat: .*SECOPS_BRIDGE_PUBLIC_URL/s);
  writeFileSync(join(machine.data, "config.toml"), "= broken");
  expect(await listProblems(machine)).toMatch(/^problem settings: Cannot read .*config.toml:1/);
});

test("a newer runtime is a warning, and a schema that is not known a problem", async () => {
  const machine = await scannedMachine();
  writeFileSync(join(machine.state, "openclaw.json"), '{ meta: { lastTouchedVersion: "2026.10.1" } }');
  expect(await listProblems(machine)).toMatch(/^warning telemetry: openclaw 2026.10.1.*tested up to[^\n]*$/);
  mkdirSync(join(machine.state, "agents/main/agent"), { recursive: true });
  using database = new Database(join(machine.state, "agents/main/agent/openclaw-agent.sqlite"));
  database.run("CREATE TABLE transcript_things (x)");
  expect(await listProblems(machine)).toMatch(/problem telemetry: .*does not know.* > Upgrade secops/);
});

test("a stale scan or guard, a broken audit trail or policy, refused requests and a damaged store are problems", async () => {
  const machine = await scannedMachine();
  {
    using store = openMachineStore(machine);
    await exportGuardPolicy(loadConfig({ dataDir: machine.data }, { HOME: machine.root }), store);
    expect(await listProblems(machine)).toBe("");
    for (const [name] of store.sqlite
      .query("SELECT name FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'audit_entries'")
      .values()) {
      store.sqlite.run(`DROP TRIGGER ${name}`);
    }
    store.sqlite.run(`UPDATE audit_entries SET actor = 'eve';
      INSERT INTO outbox (kind, sequence, key, bytes, queued_at, set_aside, body) VALUES ('sync', 1, 'k', 2, 1, 1, '{}')`);
  }
  utimesSync(join(machine.data, "findings.json"), 1, 1);
  writeFileSync(join(machine.data, "config.toml"), 'trusted_hosts = ["example.org"]\n', { mode: 0o600 });
  const problems = async (): Promise<string[]> => (await listProblems(machine)).match(/(?<=^problem )\w+/gm) ?? [];
  expect(await problems()).toEqual(["audit", "scans", "guard", "deliveries"]);
  rmSync(join(machine.data, "guard-policy.json"));
  writeFileSync(join(machine.data, "suppressions.yaml"), "- [", { mode: 0o600 });
  const path = join(machine.data, "secops.db");
  writeFileSync(path, readFileSync(path).fill(7, 8192, 40_960));
  expect(await problems()).toEqual(expect.arrayContaining(["store", "policy"]));
});

test("the edge is asked whether it accepts the token, and stores nothing as a result", async () => {
  const [machine, edgeMachine] = [await scannedMachine(), newMachine()];
  using store = openMachineStore(edgeMachine);
  const settings = loadConfig(
    { dataDir: edgeMachine.data },
    { SECOPS_BRIDGE_TOKEN: `m1:${TOKEN}`, SECOPS_READ_TOKEN: OTHER },
  );
  const server = await startServer(store, settings, { host: "127.0.0.1", port: 0, warn: () => {} });
  const ask = (token: string): Promise<string> =>
    listProblems(machine, { SECOPS_EDGE_URL: server.url, SECOPS_EDGE_TOKEN: token });
  try {
    expect(await ask(`m1:${TOKEN}`)).toBe("");
    expect(await ask(OTHER)).toContain("for another role");
    expect(await ask(`${TOKEN}-not`)).toContain("does not recognise the token");
    expect(await ask("")).toContain("SECOPS_EDGE_TOKEN is not");
    expect(store.sqlite.query("SELECT 1 FROM control_runners").all()).toEqual([]);
  } finally {
    await server.stop();
  }
  expect(await ask(TOKEN)).toContain("problem edge: Cannot reach");
});

test("the doctor and the manual know every setting that the code reads", () => {
  const sources = [...new Bun.Glob("{cmd,src}/**/*.ts").scanSync({ cwd: ROOT, absolute: true })];
  const read = sources.flatMap((path) => readFileSync(path, "utf8").match(/(?<=env\.|")SECOPS_[A-Z_]*[A-Z]\b/g) ?? []);
  expect(KNOWN_SETTINGS).toEqual(expect.arrayContaining([...new Set(read)]));
  const manual = readFileSync(join(ROOT, "docs/reference/settings.md"), "utf8");
  expect(KNOWN_SETTINGS.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
