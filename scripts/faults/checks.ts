/** Looks at a copy of a store, so that recovering the real one is left to the next command. */
import { Database } from "bun:sqlite";
import { copyFileSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore } from "../../db/mod.ts";
import { verifyAudit } from "../../src/audit/mod.ts";
import { messageOf } from "../../src/base/mod.ts";
import { type Contents, contentsOf, differences } from "./contents.ts";
import type { Machine } from "./machine.ts";

type Place = Pick<Machine, "store" | "data">;

function onCopy<T>(store: string, look: (path: string) => T): T {
  const folder = mkdtempSync(join(tmpdir(), "secops-copy-"));
  const copy = join(folder, "secops.db");
  try {
    for (const side of ["", "-wal", "-journal"]) if (existsSync(store + side)) copyFileSync(store + side, copy + side);
    return look(copy);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The first value of a query, on a store that nobody has open. */
export function ask<Value>(store: string, sql: string): Value {
  return onCopy(store, (path) => {
    using sqlite = new Database(path);
    return sqlite.query(sql).values()[0]?.[0] as Value;
  });
}

/** What is wrong with a store in itself: its pages, its foreign keys, its audit chain. */
export function damageIn(store: string): string[] {
  try {
    return onCopy(store, (path) => {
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

/** The store's rows, and those of the files that are written from it. */
export function readContents({ store, data }: Place): Contents {
  const rows = onCopy(store, (path) => {
    using sqlite = new Database(path);
    return contentsOf(sqlite);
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

/** Empty if the store is sound and holds what the undisturbed one does. */
export function compare(expected: Contents, place: Place): string[] {
  const damage = damageIn(place.store);
  return damage.length > 0 ? damage : differences(expected, readContents(place));
}
