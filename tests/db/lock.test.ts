import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { acquireLock, isLockHeld, openStore } from "../../db/mod.ts";
import { useFolders } from "./scratch.ts";

const newFolder = useFolders();

test("a lock is held until it is released, even if its store is removed meanwhile", async () => {
  using store = openStore(join(newFolder(), "secops.db"));
  expect(isLockHeld(store, "scan")).toBe(false);
  {
    using _lock = await acquireLock(store, "scan", () => {});
    expect(isLockHeld(store, "scan")).toBe(true);
    rmSync(store.path);
    expect(isLockHeld(store, "scan")).toBe(true);
  }
  expect(isLockHeld(store, "scan")).toBe(false);
});
