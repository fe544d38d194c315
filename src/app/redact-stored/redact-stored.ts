import { existsSync } from "node:fs";
import { explainStoreError, readNumber, type Store, waitForLock, writeMeta } from "../../../db/mod.ts";
import { counted, messageOf } from "../../base/mod.ts";
import { REDACTOR_VERSION } from "../../base/redact/mod.ts";
import { listFiles, maskFile, searchFile } from "./files.ts";
import { createMasker } from "./masker.ts";
import { dropCursorsWithSecrets, findActionsWithSecrets, maskTables, searchTables } from "./tables.ts";

export interface RedactOptions {
  dataDir: string;
  warn(message: string): void;
}

/** A store with fewer events is done before anyone wonders. */
const SLOW_EVENTS = 10_000;

/**
 * Does nothing if it has been done. The tables change in one transaction, and last: they have the context by which the
 * files' secrets are known, so a run that is killed finds the same ones again.
 */
export function redactStored(store: Store, { dataDir, warn }: RedactOptions): void {
  const isDue = (key: "redactor_version" | "compacted_version"): boolean => readNumber(store, key) < REDACTOR_VERSION;
  if (!isDue("redactor_version") && !isDue("compacted_version")) return;
  using _lock = waitForLock(store, "redact", () =>
    warn("Another process is redacting the store again; waiting for it"),
  );
  if (isDue("redactor_version")) redactAll(store, { dataDir, warn });
  if (isDue("compacted_version")) compact(store, warn);
}

function redactAll(store: Store, { dataDir, warn }: RedactOptions): void {
  if (readNumber(store, "event_seq") > SLOW_EVENTS) {
    warn("This release recognises more secrets, so what is stored is being redacted again. This happens once");
  }
  const masker = createMasker();
  /** One file that cannot be read or written must not keep the store from being redacted and used. */
  const attempt = (work: (path: string) => unknown) => (path: string) => {
    try {
      return work(path);
    } catch (error) {
      if (existsSync(path)) warn(`${messageOf(error)}. It may hold secrets that this release would mask: delete it`);
      return false;
    }
  };
  store.read(() => searchTables(store, masker));
  const readable = (existsSync(dataDir) ? listFiles(dataDir) : []).filter(
    attempt((path) => searchFile(path, masker) ?? true),
  );
  const actions = findActionsWithSecrets(store, masker);
  const files = masker.hasFoundAny() ? readable.filter(attempt((path) => maskFile(dataDir, path, masker))).length : 0;
  const rows = store.write(() => {
    dropCursorsWithSecrets(store);
    const changed = masker.hasFoundAny() ? maskTables(store, masker) : 0;
    writeMeta(store, "redactor_version", REDACTOR_VERSION);
    return changed;
  });
  if (rows + files > 0) {
    warn(
      `Masked what may be secrets in ${counted(rows, "record")} and ${counted(files, "file")} of an earlier release. ` +
        "Backups, and whatever was sent to a SIEM or a webhook, still have them",
    );
  }
  if (actions.length > 0) {
    warn(
      `The plans of ${actions.join(", ")} may hold secrets. They are kept as they are, since approvals are bound to them`,
    );
  }
}

/** Free pages and the write-ahead log keep the old text, also of rows that were deleted long ago. */
function compact(store: Store, warn: RedactOptions["warn"]): void {
  try {
    store.sqlite.run("VACUUM");
    const checkpoint = store.sqlite.query<{ busy: number }, []>("PRAGMA wal_checkpoint(TRUNCATE)").get();
    if (checkpoint?.busy) throw new Error("another process is reading the store");
    store.write(() => writeMeta(store, "compacted_version", REDACTOR_VERSION));
  } catch (error) {
    const cause = messageOf(explainStoreError(error, store.path));
    warn(`Unused parts of ${store.path} may hold secrets until a later command can clear them: ${cause}`);
  }
}
