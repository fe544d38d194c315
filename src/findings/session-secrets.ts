import type { Store } from "../../db/mod.ts";
import { type Page, type PageRequest, toPage } from "../base/mod.ts";
import type { ExposedSecret } from "../contracts/mod.ts";
import { readSecret } from "./secrets/mod.ts";
import type { Session } from "./sessions.ts";

/** One page of the secrets that were seen in a session, by their IDs. */
export function listSessionSecrets(
  store: Store,
  session: Session,
  request: PageRequest<[id: string]>,
): Page<ExposedSecret> {
  const rows = store.sqlite
    .query<{ id: string }, [session: string, runtime: string, after: string, limit: number]>(
      `SELECT DISTINCT secret_id AS id FROM secret_values CROSS JOIN secret_sightings USING (fingerprint)
       WHERE session = ? AND runtime = ? AND secret_id > ? ORDER BY secret_id LIMIT ?`,
    )
    .all(session.id, session.runtime, request.after?.[0] ?? "", request.limit + 1);
  const page = toPage(rows, request, ({ id }): [string] => [id]);
  const items = page.items.map(({ id }) => {
    const { sightings, history, ...secret } = readSecret(store, id);
    return secret;
  });
  return { ...page, items };
}
