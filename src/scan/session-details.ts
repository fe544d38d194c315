import { eq } from "drizzle-orm";
import { perStore, placeholders, type Store, tables } from "../../db/mod.ts";
import { cleanLocator, cleanName } from "./clean.ts";
import type { Thread } from "./thread.ts";

const { sessions } = tables;

const statements = perStore(({ db, sqlite }) => ({
  read: db
    .select()
    .from(sessions)
    .where(eq(sessions.id, placeholders("id").id))
    .prepare(),
  write: sqlite.prepare<void, (string | number | null)[]>(
    "UPDATE sessions SET project = ?, model = ?, permission_mode = ?, runtime_version = ? WHERE id = ?",
  ),
}));

/**
 * Stores what a thread's events said of their session, even if none of them was new. The first project stays. Of the rest
 * the main thread's latest counts, since a sub-agent may have another model.
 */
export function saveDetails(store: Store, id: number, { details, name }: Thread): void {
  const stored = details && statements(store).read.get({ id });
  if (!stored) return;
  function latest(known: string | null, recorded: string | undefined): string | null {
    return recorded === undefined || (known !== null && name !== "") ? known : cleanName(recorded);
  }
  statements(store).write.run(
    stored.project ?? (details.project === undefined ? null : cleanLocator(details.project)),
    latest(stored.model, details.model),
    latest(stored.permissionMode, details.permissionMode),
    latest(stored.runtimeVersion, details.version),
    id,
  );
}
