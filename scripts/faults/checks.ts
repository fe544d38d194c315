/** Checks a copy of the store. Opening the real one would run crash recovery, which is the next command's job. */
import { Database } from "bun:sqlite";
import { copyFileSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore } from "../../db/mod.ts";
import { verifyAudit } from "../../src/audit/mod.ts";
import { messageOf } from "../../src/base/mod.ts";
import { type Contents, differences, readRows } from "./contents.ts";
import type { Machine } from "./machine.ts";

type StoreLocation = Pick<Machine, "store" | "data">;

function withCopy<T>(store: string, read: (path: string) => T): T {
  const folder = mkdtempSync(join(tmpdir(), "secops-copy-"));
  const copy = join(folder, "secops.db");
  try {
    for (const side of ["", "-wal", "-journal"]) if (existsSync(store + side)) copyFileSync(store + side, copy + side);
    return read(copy);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Returns the first value of a query. No process may have the store open. */
export function queryValue<Value>(store: string, sql: string): Value {
  return withCopy(store, (path) => {
    using sqlite = new Database(path);
    return sqlite.query(sql).values()[0]?.[0] as Value;
  });
}

/** Lists the problems in a store's pages, foreign keys and audit chain. */
export function findCorruption(store: string): string[] {
  try {
    return withCopy(store, (path) => {
      using opened = openStore(path);
      const verdict = opened.sqlite.query("PRAGMA integrity_check(1)").values().join();
      const orphans = opened.sqlite.query("PRAGMA foreign_key_check").values();
      const audit = verifyAudit(opened);
      return [
        ...(verdict === "ok" ? [] : [`integrity: ${verdict}`]),
        ...(orphans.length === 0 ? [] : [`foreign keys: ${orphans[0]}`]),
        ...(audit.ok ? [] : [`audit chain: ${audit.problem}`]),
      ];
    });
  } catch (error) {
    return [`integrity: ${messageOf(error)}`];
  }
}

/** Reads the store's rows, and the IDs in the report and replay files that are generated from it. */
export function readContents({ store, data }: StoreLocation): Contents {
  const rows = withCopy(store, (path) => {
    using sqlite = new Database(path);
    return readRows(sqlite);
  });
  const names = readdirSync(data, { recursive: true, encoding: "utf8" });
  const read = (name: string): string => readFileSync(join(data, name), "utf8");
  const reported = (name: string): string[] => JSON.parse(read(name)).findings.map(({ id }: { id: string }) => id);
  const replayed = (name: string): string[] =>
    read(name)
      .trimEnd()
      .split("\n")
      .flatMap((line) => JSON.parse(line).id ?? []);
  return {
    ...rows,
    report: names.filter((name) => name === "findings.json").flatMap(reported),
    replay: names.filter((name) => /^openclaw\/replay\/.*\.jsonl$/.test(name)).flatMap(replayed),
    leftovers: names.filter((name) => name.includes(".secops-")),
  };
}

/** Lists any corruption in the store, or else how it differs from the run without faults. */
export function compare(expected: Contents, location: StoreLocation): string[] {
  const damage = findCorruption(location.store);
  return damage.length > 0 ? damage : differences(expected, readContents(location));
}
