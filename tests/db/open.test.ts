import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { acquireLock, explainStoreError, openStore, readMeta, readNumber, writeMeta } from "../../db/mod.ts";
import { useFolders } from "./scratch.ts";

const newFolder = useFolders();

function assetKeyOf(path: string): string | undefined {
  using store = openStore(path);
  return readMeta(store, "asset_key");
}

test("a new store is private, in WAL mode, and checks foreign keys", () => {
  const folder = join(newFolder(), "data");
  using store = openStore(join(folder, "secops.db"));
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
  expect(store.sqlite.query("PRAGMA journal_mode").values()).toEqual([["wal"]]);
  expect(() => store.sqlite.run("INSERT INTO detector_states VALUES (7, '{}')")).toThrow("FOREIGN KEY");
});

test("a store keeps its asset key, and no other store has it", () => {
  const path = join(newFolder(), "secops.db");
  expect(assetKeyOf(path)).toMatch(/^[0-9a-f]{32}$/);
  expect(assetKeyOf(path)).toBe(assetKeyOf(path));
  expect(assetKeyOf(join(newFolder(), "secops.db"))).not.toBe(assetKeyOf(path));
});

test("processes that create a store at once all get the same one", async () => {
  const path = join(newFolder(), "secops.db");
  const script = `import { openStore, readMeta } from ${JSON.stringify(join(import.meta.dir, "../../db/mod.ts"))};
    console.log("ready");
    for await (const _ of console) break;
    console.log(readMeta(openStore(process.argv[1]), "asset_key"));`;
  const children = Array.from({ length: 4 }, () =>
    Bun.spawn([process.execPath, "-e", script, path], { stdin: "pipe" }),
  );
  const readers = children.map((child) => child.stdout.getReader());
  await Promise.all(readers.map((reader) => reader.read()));
  for (const { stdin } of children) stdin.end();
  const keys = await Promise.all(readers.map(async (reader) => new TextDecoder().decode((await reader.read()).value)));
  expect(await Promise.all(children.map((child) => child.exited))).toEqual([0, 0, 0, 0]);
  expect(new Set(keys)).toEqual(new Set([`${assetKeyOf(path)}\n`]));
}, 60_000);

test.each<[string, (path: string) => void, string]>([
  [
    "a store from a newer release",
    (path) => {
      using store = openStore(path);
      store.sqlite.run("PRAGMA user_version = 999");
    },
    "a newer secops wrote it",
  ],
  [
    "another program's database",
    (path) => {
      using db = new Database(path);
      db.run("CREATE TABLE orders (id)");
    },
    "not a secops store",
  ],
  ["a text file", (path) => writeFileSync(path, "my notes\n".repeat(100)), "not a secops store"],
])("%s is refused and left untouched", (_, prepare, reason) => {
  const folder = newFolder();
  const path = join(folder, "secops.db");
  prepare(path);
  const before = readFileSync(path);
  expect(() => openStore(path)).toThrow(reason);
  expect(readFileSync(path)).toEqual(before);
  expect(readdirSync(folder)).toEqual(["secops.db"]);
});

test("a write that fails leaves nothing, and a full disk is named", () => {
  using store = openStore(join(newFolder(), "secops.db"));
  store.sqlite.run("PRAGMA max_page_count = 1");
  let failure: unknown;
  try {
    store.write(() => {
      writeMeta(store, "run", 5);
      writeMeta(store, "report", "x".repeat(1_000_000));
    });
  } catch (error) {
    failure = explainStoreError(error, store.path);
  }
  expect(String(failure)).toContain(`${store.path}: the disk is full`);
  expect(readNumber(store, "run")).toBe(0);
});

test("a lock has one holder, and the next says once that it waits", async () => {
  using store = openStore(join(newFolder(), "secops.db"));
  const order: string[] = [];
  const first = await acquireLock(store, "scan", () => order.push("first waits"));
  const second = acquireLock(store, "scan", () => order.push("second waits")).then((lock) => {
    order.push("second holds");
    lock[Symbol.dispose]();
  });
  await Bun.sleep(250);
  order.push("first lets go");
  first[Symbol.dispose]();
  await second;
  expect(order).toEqual(["second waits", "first lets go", "second holds"]);
});
