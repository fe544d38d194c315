import { afterEach, expect, setSystemTime, spyOn, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeCursors } from "../../db/mod.ts";
import { prune } from "../../src/app/retention/mod.ts";
import { DAY_MS, HOUR_MS } from "../../src/base/mod.ts";
import { emptyBatch, SKIP_REASONS } from "../../src/runtimes/mod.ts";
import { loadCursor, saveCursor } from "../../src/runtimes/shared/otlp/cursors.ts";
import { ingest } from "../../src/scan/ingest.ts";
import { KillRecord } from "../../src/scan/kill-record.ts";
import { formats } from "../runtimes/conformance/formats/claude-code.ts";
import { newMachine, PROMPT, ran, STORY, session } from "../runtimes/conformance/story.ts";

afterEach(() => setSystemTime());

test("a source that kills the scan is read last, then set aside, and tried again later", async () => {
  using machine = newMachine();
  const fatal = formats[0].write(
    machine.home,
    session([{ ...PROMPT, id: "first" }, ...ran("call_0", "ls")], "00000000-7b1e-4d68-9c34-5a2e8d71b6f0"),
  );
  formats[0].write(machine.home, STORY);
  const command = [
    process.execPath,
    join(import.meta.dir, "fatal-scan.ts"),
    machine.data.path,
    machine.home.path,
    fatal,
  ];
  const scanAndDie = () =>
    expect(Bun.spawnSync(command, { env: { HOME: machine.home.path } }).signalCode).toBe("SIGKILL");

  scanAndDie();
  expect(machine.commands()).toEqual([]);
  scanAndDie();
  expect(machine.commands()).toHaveLength(7);
  expect(machine.contents().findings).not.toEqual([]);
  scanAndDie();
  const { skipped, warnings } = await machine.scan();
  expect(skipped).toEqual([{ locator: fatal, reason: expect.stringContaining("set aside, because 3 scans died") }]);
  expect(warnings.map(({ code }) => code)).toContain("source_not_read");

  setSystemTime(Date.now() + HOUR_MS + 1);
  expect(await machine.scan()).toMatchObject({ skipped: [], tool_calls: 1 });
});

test("a file that has not changed is not noted as being read", async () => {
  using machine = newMachine();
  formats[0].write(machine.home, STORY);
  using note = spyOn(KillRecord.prototype, "note");
  await machine.scan();
  expect(note.mock.calls[0]?.[1]).toBe("peek");
  note.mockClear();
  await machine.scan();
  expect(note).not.toHaveBeenCalled();
});

const SCAN = { run: 1, since: 0, observer: {} };

function source(path: string, texts: Iterable<string | undefined>) {
  async function* read() {
    for (const text of texts) {
      const event = {
        kind: "prompt",
        session: { runtime: "pi", id: path, thread: "" },
        key: text,
        time: 1,
        locator: path,
        text,
        human: true,
      };
      yield { ...emptyBatch(), events: [event] };
    }
  }
  return { runtime: "pi", path, bytes: 1, read };
}

async function read({ store }, sources, turns = {}) {
  const stored = () => store.sqlite.query("SELECT summary FROM events ORDER BY seq").values().flat();
  const checkpoints = [];
  const checkpoint = async () => void checkpoints.push(stored());
  const discovery = { startedAt: 0, sources, skipped: [], errors: [], looked: sources.map(({ path }) => path) };
  return { ...(await ingest(store, discovery, SCAN, { ...turns, checkpoint })), checkpoints, stored: stored() };
}

function* slowly(count: number) {
  for (let index = 0; index < count; index++) {
    Bun.sleepSync(2);
    yield `slow ${index}`;
  }
}

test("a slow source waits until the others are committed and evaluated, and is then finished", async () => {
  using machine = newMachine();
  const result = await read(machine, [source("/a", slowly(3)), source("/b", ["other"])], { turnMs: 1 });
  expect(result.checkpoints[0]).toEqual(["slow 0", "other"]);
  expect(result).toMatchObject({ stored: ["slow 0", "other", "slow 1", "slow 2"], skipped: [], readable: 2 });
});

test("a frequent scan leaves the rest of an endless source, and says so", async () => {
  using machine = newMachine();
  const result = await read(machine, [source("/a", slowly(Infinity)), source("/b", ["other"])], {
    turnMs: 1,
    isFrequent: true,
  });
  expect(result.stored).toEqual(["slow 0", "other"]);
  expect(result.skipped).toContainEqual({ locator: "/a", reason: SKIP_REASONS.deferred });
});

test("a source that makes the analysis throw fails the scan, and the next one stores the others first", async () => {
  using machine = newMachine();
  const sources = [source("/a", [undefined]), source("/b", ["other"])];
  for (let scan = 0; scan < 3; scan++) {
    await expect(read(machine, sources)).rejects.toThrow(TypeError);
    expect(machine.store.sqlite.query("SELECT 1 FROM events").all()).toHaveLength(Math.min(scan, 1));
  }
  expect((await read(machine, sources)).skipped).toEqual([
    { locator: "/a", reason: expect.stringContaining("set aside") },
  ]);
});

test("OTLP's cursors are pruned after 30 days without use, those of release 1.0 too", async () => {
  using machine = newMachine();
  const { store, config } = machine;
  const batch = emptyBatch();
  saveCursor(batch, "idle", "idle");
  saveCursor(batch, "busy", "busy");
  const snapshot = 'snapshot {"time":1,"state":{}}';
  batch.cursors.set("old session", 'snapshot {"folders":{}}').set("old trace", "snapshot c1").set("settings", snapshot);
  writeCursors(store, batch.cursors);
  const values = () => store.sqlite.query("SELECT value FROM cursors").values().flat();
  for (let week = 0; week <= 6; week++) {
    if (week === 5) expect(values()).toHaveLength(5);
    const used = emptyBatch();
    expect(loadCursor(used, "busy", () => values().find((value) => value.endsWith("busy")))).toBe("busy");
    writeCursors(store, used.cursors);
    await prune(store, config);
    setSystemTime(Date.now() + 7 * DAY_MS);
  }
  expect(values().sort()).toEqual([expect.stringMatching(/ busy$/), snapshot]);
});

test.each(["SIGINT", "SIGTERM"] as const)("%s ends a scan, and is not blamed on the source", async (signal) => {
  using machine = newMachine();
  const calls = Array.from({ length: 5000 }, (_, index) => ran(`call_${index}`, `ls ${index}`));
  formats[0].write(machine.home, session([PROMPT, ...calls.flat()]));
  const note = `${machine.store.path}-reading`;
  const child = Bun.spawn([process.execPath, join(import.meta.dir, "../../cmd/secops.ts"), "live"], {
    env: { HOME: machine.home.path, SECOPS_DATA_DIR: machine.data.path },
    stdout: "ignore",
  });
  while (!existsSync(note) && child.exitCode === null) await Bun.sleep(1);
  child.kill(signal);
  await child.exited;
  expect([child.signalCode, existsSync(note)]).toEqual([signal, false]);
});
