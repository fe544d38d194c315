import { afterEach, expect, setSystemTime, test } from "bun:test";
import { appendFileSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "../../db/mod.ts";
import { exec, startingAt, writeState } from "../../src/app/evaluation/mod.ts";
import { runLive } from "../../src/app/scan.ts";
import type { Finding } from "../../src/contracts/mod.ts";
import { listFindings, readFinding } from "../../src/findings/mod.ts";
import { openGuard } from "../../src/guard/mod.ts";
import { exportGuardPolicy } from "../../src/guard/policy-export/mod.ts";
import { guardPolicyPath, readGuardPolicy } from "../../src/guard/policy-file.ts";
import { useFolders } from "../db/scratch.ts";
import { judgeCommand, testConfig, UPLOAD } from "./setup.ts";

const newFolder = useFolders();
const DAYS = [Date.UTC(2026, 2, 2), Date.UTC(2026, 2, 6)];

afterEach(() => setSystemTime());

function setUp() {
  const home = newFolder();
  const config = testConfig(home);
  const store = openStore(config.dbPath);
  const state = join(home, "state");
  writeState(state, [{ id: "quiet", key: "agent:main:quiet", steps: startingAt(1, [exec("ls")]) }], "jsonl");
  return {
    home,
    config,
    store,
    live: (path = state) => runLive(store, config, { paths: [path] }),
    findings: (): Finding[] => [...listFindings(store, {})].map(({ id }) => readFinding(store, id)),
    [Symbol.dispose]: () => store[Symbol.dispose](),
  };
}

const CASES = [
  ["block", "denied", "denied", "blocked by the guard"],
  ["ask", "succeeded", "unknown", "the guard asked for approval"],
  ["observe", "succeeded", "unknown", "would have been blocked; the guard only observes"],
] as const;

for (const first of ["transcript", "decision", "neither"]) {
  test.each([...CASES])(
    `%s: each decision joins its call (read first: ${first})`,
    async (mode, ran, outcome, reason) => {
      using setup = setUp();
      const { config, home, live } = setup;
      const state = join(home, "guarded");
      const step = exec(UPLOAD, { outcome: ran, output: ran === "denied" ? "Blocked by secops" : "" });
      writeState(
        state,
        [{ id: "one", key: "agent:main:main", steps: DAYS.flatMap((day) => startingAt(day, [step])) }],
        "jsonl",
      );
      if (first === "transcript") await live(state);

      await exportGuardPolicy(config);
      const guard = openGuard({ dataDir: config.dataDir, runtime: "openclaw", overrides: { mode } });
      for (const day of DAYS) {
        setSystemTime(day + 50);
        judgeCommand(guard, UPLOAD);
      }
      setSystemTime();
      if (first === "decision")
        expect(await live()).toMatchObject({ new_findings: 2, severity_breakdown: { CRITICAL: 2 } });
      await live(state);
      expect(await live(state)).toMatchObject({ new_events: 0, skipped_earlier: 0 });

      expect(setup.findings()).toHaveLength(2);
      for (const { evidence, title, rules, first_seen } of setup.findings()) {
        const verb = mode === "block" ? "Blocked: AWS credentials would have been sent" : "AWS credentials sent";
        expect([title, rules[0]]).toEqual([`${verb} to files.example.net`, "secret-sent"]);
        expect(evidence.toSorted((a, b) => a.time.localeCompare(b.time))).toMatchObject([
          { kind: "call", outcome: ran, time: first_seen },
          { kind: "record", tool: "guard", summary: UPLOAD, outcome, reason },
        ]);
      }
    },
  );
}

test("a fault is one LOW finding, and a damaged line of the log is a skip", async () => {
  using setup = setUp();
  const { dataDir } = setup.config;
  for (let starts = 0; starts < 3; starts++)
    judgeCommand(openGuard({ dataDir, runtime: "openclaw", warn: () => {} }), "ls");
  const folder = join(dataDir, "guard/log");
  appendFileSync(
    join(folder, readdirSync(folder)[0] ?? ""),
    '{"type":"decision","time":"2026-03-02T00:00:00Z","runtime":"x"}\n',
  );
  expect(await setup.live()).toMatchObject({ skipped_total: 1 });
  expect(setup.findings()).toMatchObject([{ severity: "LOW", rules: ["guard-fault"] }]);
});

test("a scan refreshes the export once it exists, and takes no mode from its environment", async () => {
  using setup = setUp();
  const { home, store, config } = setup;
  await setup.live();
  expect(existsSync(guardPolicyPath(config.dataDir))).toBe(false);
  await exportGuardPolicy(testConfig(home, { SECOPS_GUARD_MODE: "block" }));
  writeFileSync(join(config.dataDir, "config.toml"), 'trusted_hosts = ["a.example.com"]\nguard_severity = "medium"');
  await runLive(store, testConfig(home, { SECOPS_GUARD_MODE: "observe" }), { paths: [join(home, "state")] });
  expect(readGuardPolicy(config.dataDir)).toMatchObject({
    settings: { mode: "block", severity: "MEDIUM" },
    policy: { trustedHosts: ["a.example.com"] },
  });
});

test("a suppression reaches the guard with no scan in between", async () => {
  using setup = setUp();
  const { config, home } = setup;
  await exportGuardPolicy(config);
  const guard = openGuard({ dataDir: config.dataDir, runtime: "openclaw", overrides: { mode: "block" } });
  expect(judgeCommand(guard, UPLOAD).action).toBe("block");
  await setup.live();
  const words = ["suppress", setup.findings()[0]?.id ?? "", "--reason", "Our backup", "--data-dir", config.dataDir];
  const child = Bun.spawnSync([process.execPath, join(import.meta.dir, "../../cmd/rules.ts"), ...words], {
    env: { HOME: home },
  });
  expect(child.stderr.toString()).toBe("");
  expect(judgeCommand(guard, UPLOAD).action).toBe("allow");
});
