import { eq } from "drizzle-orm";
import { perStore, placeholders, type Store, tables } from "../../db/mod.ts";
import { cleanLocator, cleanName } from "./clean.ts";
import type { Thread } from "./thread.ts";

const { sessions } = tables;
const EVENTS = "SELECT 1 FROM threads CROSS JOIN events ON thread_id = threads.id WHERE session_id = ?";

const statements = perStore(({ db, sqlite }) => ({
  read: db
    .select()
    .from(sessions)
    .where(eq(sessions.id, placeholders("id").id))
    .prepare(),
  transcribed: sqlite.prepare<unknown, [session: number]>(`${EVENTS} AND origin IS NOT 'export' LIMIT 1`),
  exported: sqlite.prepare<unknown, [session: number]>(`${EVENTS} AND origin = 'export' LIMIT 1`),
  write: sqlite.prepare<void, (string | number | null)[]>(
    "UPDATE sessions SET project = ?, model = ?, provider = ?, permission_mode = ?, runtime_version = ? WHERE id = ?",
  ),
}));

/**
 * Stores what a thread's events said of their session, even if none of them was new. The first project stays. Of the rest
 * the main thread's latest counts, since a sub-agent may have another model.
 * What a transcript says wins over an export.
 */
export function saveDetails(
  store: Store,
  id: number,
  { details, name, isExport }: Thread & { isExport: boolean },
): void {
  const { read, write, transcribed, exported } = statements(store);
  const stored = details && read.get({ id });
  if (!stored) return;
  function latest(known: string | null, recorded: string | undefined): string | null {
    const value = recorded === undefined ? known : cleanName(recorded);
    return known === null || value === known || (name === "" && (!isExport || !transcribed.get(id))) ? value : known;
  }
  function first(known: string | null, recorded: string | undefined): string | null {
    const value = recorded === undefined ? known : cleanLocator(recorded);
    return known === null || value === known || (!isExport && exported.get(id) && !transcribed.get(id)) ? value : known;
  }
  write.run(
    first(stored.project, details.project),
    latest(stored.model, details.model),
    latest(stored.provider, details.provider),
    latest(stored.permissionMode, details.permissionMode),
    latest(stored.runtimeVersion, details.version),
    id,
  );
}
