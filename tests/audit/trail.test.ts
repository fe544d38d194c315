import { expect, test } from "bun:test";
import { join } from "node:path";
import { openStore, type Store } from "../../db/mod.ts";
import { appendAudit, listAudit, verifyAudit } from "../../src/audit/mod.ts";
import { useFolders } from "../db/scratch.ts";

const newFolder = useFolders();

function append(store: Store, subject: string): void {
  store.write(() =>
    appendAudit(store, { actor: "alice", action: "finding.status", subject, detail: { to: "closed" } }),
  );
}

function storeWithTrail(): Store {
  const store = openStore(join(newFolder(), "secops.db"));
  for (const subject of ["a", "b", "a", "c", "a"]) append(store, subject);
  return store;
}

test("an untouched trail verifies, and its head is the last entry's hash", () => {
  using store = storeWithTrail();
  expect(verifyAudit(store)).toEqual({ ok: true, entries: 5, head: [...listAudit(store)].at(-1)?.hash ?? "" });
});

test("a limit gives the latest entries, oldest first", () => {
  using store = storeWithTrail();
  expect([...listAudit(store, { subject: "a", limit: 2 })].map(({ seq }) => seq)).toEqual([3, 5]);
});

test("an entry cannot be written apart from its change", () => {
  using store = storeWithTrail();
  expect(() => appendAudit(store, { actor: "a", action: "b", subject: "c", detail: {} })).toThrow(
    "outside a transaction",
  );
});

test.each([
  ["an edited actor", "UPDATE audit_entries SET actor = 'bob' WHERE seq = 2", 2],
  ["an edited detail", "UPDATE audit_entries SET detail = 'not json' WHERE seq = 4", 4],
  ["a deleted entry", "DELETE FROM audit_entries WHERE seq = 3", 3],
  ["a cut tail", "DELETE FROM audit_entries WHERE seq > 3", 4],
  ["an emptied trail", "DELETE FROM audit_entries", 1],
  ["a removed head", "DELETE FROM meta WHERE key = 'audit_head'", 1],
  [
    "two swapped entries",
    "UPDATE audit_entries SET seq = -seq WHERE seq IN (2, 3); UPDATE audit_entries SET seq = 5 + seq WHERE seq < 0",
    2,
  ],
])("%s is found, and more entries do not hide it", (_, tampering, entry) => {
  using store = storeWithTrail();
  store.sqlite.run(tampering);
  expect(verifyAudit(store)).toMatchObject({ ok: false, first_bad_entry: entry });
  append(store, "later");
  expect(verifyAudit(store).ok).toBe(false);
  expect([...listAudit(store)].at(-1)?.subject).toBe("later");
});
