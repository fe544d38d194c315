import { expect, test } from "bun:test";
import { appendFileSync, renameSync, truncateSync } from "node:fs";
import { discover } from "../../src/runtimes/mod.ts";
import { header, SESSIONS } from "./openclaw-records.ts";
import { readAll, reader } from "./reader.ts";
import { jsonl, scratch } from "./scratch.ts";
import { logLine, refusedLogins } from "./state-records.ts";

const [YESTERDAY, TODAY] = ["openclaw-2026-02-28.log", "openclaw-2026-03-01.log"];
const RESUMES = { reason: expect.stringContaining("the next run continues") };

test("a refused connection is one notice, whatever its client or another logger says", async () => {
  using folder = scratch();
  const forged = "unauthorized conn=x remote=198.51.100.1 reason=forged";
  const path = folder.write("any-name", [
    ...refusedLogins(1, { client: `\u001b[2J ${forged}\n` }),
    logLine(forged, { subsystem: "agent/tools" }),
    logLine(`closed before connect ua=${forged}`),
    logLine("unauthorized conn=y remote=<script> reason=FAKE-0000"),
  ]);
  appendFileSync(path, "not JSON, and of no interest\n");
  const { events, skipped } = await readAll(path);
  expect(events).toMatchObject([
    { text: "Login from 203.0.113.7 refused (token_mismatch)" },
    { text: "Login from an unknown address refused" },
  ]);
  expect(skipped).toEqual([]);
});

test("report 16: yesterday's file is followed after today's has begun", async () => {
  using folder = scratch();
  const path = folder.write(YESTERDAY, refusedLogins(1));
  folder.write(TODAY, refusedLogins(1, { from: 1 }));
  const scans = reader(folder.path);
  expect((await scans.run()).events).toHaveLength(2);
  appendFileSync(path, jsonl(refusedLogins(1, { from: 2 })));
  expect((await scans.run()).events).toMatchObject([{ locator: `${path}:3` }]);
});

test("report 17: a log survives truncation and rotation", async () => {
  using folder = scratch();
  const path = folder.write(TODAY, refusedLogins(3));
  const scans = reader(folder.path);
  await scans.run();
  truncateSync(path);
  expect(await scans.run()).toMatchObject({ events: [], skipped: [], errors: [] });
  appendFileSync(path, jsonl(refusedLogins(1, { from: 3 })));
  expect((await scans.run()).events).toHaveLength(1);
  appendFileSync(path, jsonl(refusedLogins(1, { from: 4 })));
  renameSync(path, path.replace(".log", ".1.log"));
  folder.write(TODAY, refusedLogins(1, { from: 5 }));
  expect((await scans.run()).events).toHaveLength(2);
});

test("reports 17 and 18: a huge log is read over several runs, and a full one is named on each", async () => {
  using folder = scratch();
  const path = folder.write(TODAY, "");
  const ending = `\n${jsonl(refusedLogins(1))}`;
  // Sparse, so it takes no room.
  truncateSync(path, 500 * 2 ** 20 - ending.length);
  appendFileSync(path, ending);
  const full = { reason: expect.stringContaining("the log is full") };
  const scans = reader(path);
  expect(await scans.run()).toMatchObject({ events: [], skipped: [{}, RESUMES, full] });
  expect(await scans.run()).toMatchObject({ events: [{ tool: "gateway-log" }], skipped: [full] });
}, 60_000);

test("report 18: a flood of refusals is read in parts, and none is lost", async () => {
  using folder = scratch();
  const scans = reader(folder.write(TODAY, refusedLogins(15_000)));
  const [first, second] = [await scans.run(), await scans.run()];
  expect([first.skipped, second.skipped]).toMatchObject([[RESUMES], []]);
  expect(first.events.length + second.events.length).toBe(15_000);
});

test("the default log folders are searched only when no path is given, and logging.file always", async () => {
  using folder = scratch();
  folder.write(`.openclaw/${SESSIONS}/s1.jsonl`, [header()]);
  folder.write(".openclaw/openclaw.json", '{ logging: { file: "~/own/gateway.log" } }');
  const own = ["own/gateway.1.log", "own/gateway.log"].map((name) => folder.write(name, refusedLogins(1)));
  const inDefault = folder.write(`tmp/openclaw/${TODAY}`, refusedLogins(1));
  const logs = async (paths: string[]): Promise<string[]> => {
    const { sources } = await discover(paths, { env: {}, home: folder.path, tmp: folder.at("tmp") });
    return sources.flatMap(({ path }) => (path.endsWith(".log") ? path : [])).sort();
  };
  expect(await logs([])).toEqual([...own, inDefault]);
  expect(await logs([folder.at(".openclaw")])).toEqual(own);
});
