import { afterEach, describe, expect, setSystemTime, test } from "bun:test";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MIGRATIONS } from "../../db/migrate.ts";
import { openStore, type Store } from "../../db/mod.ts";
import { fetchRoute, type RecordedResponse } from "../../scripts/fixtures/answers.ts";
import { FILES, FIXTURES, fixtureStore, migrationChecksums } from "../../scripts/fixtures/release.ts";
import { TOKENS } from "../../scripts/fixtures/write.ts";
import { ROOT } from "../../scripts/release/targets.ts";
import { verifyAudit } from "../../src/audit/mod.ts";
import { type Config, loadConfig } from "../../src/base/settings/mod.ts";
import { addNote, listFindings, readFinding } from "../../src/findings/mod.ts";
import { startServer } from "../../src/interfaces/http/local/mod.ts";
import { projectChanges, resetCheckpoints } from "../../src/projection/mod.ts";
import { useFolders } from "./scratch.ts";

const RELEASES = readdirSync(FIXTURES).filter((name) => /^\d+\.\d+\.\d+$/.test(name));
const newFolder = useFolders();

afterEach(() => setSystemTime());

function linesOf(version: string, name: string): string[] {
  return readFileSync(join(FIXTURES, version, name), "utf8")
    .trimEnd()
    .split("\n");
}

/** An entity's page said this beside a risk that evidence did support. */
function withCorrections(answer: string): string {
  return answer.replaceAll('"No evidence reference supports it"', '"It has no evidence reference of its own"');
}

function unpack(version: string): Config {
  const folder = newFolder();
  const config = loadConfig({ dataDir: folder }, { HOME: folder, ...TOKENS });
  writeFileSync(config.dbPath, fixtureStore(version), { mode: 0o600 });
  return config;
}

function expectSound(store: Store): void {
  expect(store.sqlite.query("PRAGMA integrity_check").values()).toEqual([["ok"]]);
  expect(store.sqlite.query("PRAGMA foreign_key_check").values()).toEqual([]);
  expect(verifyAudit(store)).toMatchObject({ ok: true });
}

test("no release has lost its fixture", () => {
  expect(RELEASES).toEqual(expect.arrayContaining(["0.1.0", "1.0.0"]));
});

describe.each(RELEASES)("release %s", (version) => {
  test("its migration files are unchanged", () => {
    const today = migrationChecksums(ROOT);
    const pins = linesOf(version, FILES.pins);
    expect(pins.length).toBeGreaterThan(1);
    expect(pins.filter((pin) => !today.includes(pin))).toEqual([]);
  });

  test("its store migrates, and reads back as that release read it", async () => {
    const [heading, ...answers] = linesOf(version, FILES.answers).map((line) => JSON.parse(withCorrections(line)));
    setSystemTime(new Date(heading.recorded_at));
    const config = unpack(version);
    using store = openStore(config.dbPath);
    expect(store.sqlite.query("PRAGMA user_version").values()).toEqual([[MIGRATIONS.length]]);
    expectSound(store);

    const server = await startServer(store, config, { host: "127.0.0.1", port: 0, warn: console.error });
    await using _running = { [Symbol.asyncDispose]: server.stop };
    expect(answers.length).toBeGreaterThan(20);
    for (const { route, body } of answers as RecordedResponse[]) {
      expect({ route, body: await fetchRoute(server.url, route) }).toMatchObject({ route, body });
    }
  });

  test("its store takes new triage and a backfill", async () => {
    using store = openStore(unpack(version).dbPath);
    const [{ id = "" } = {}] = listFindings(store, { limit: 1 });
    addNote(store, [id], { author: "analyst", text: "After the upgrade." });
    resetCheckpoints(store, "default");
    expect(await projectChanges(store, { workspace: "default" })).toMatchObject({ left_out: 0 });
    expect(readFinding(store, id).notes.at(-1)?.text).toBe("After the upgrade.");
    expectSound(store);
  });
});
