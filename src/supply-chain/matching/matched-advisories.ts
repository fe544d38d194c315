/** The advisories that touch a version we have, which are the only ones that the ontology is told of. */
import { nextCount, type Store } from "../../../db/mod.ts";
import type { AdvisoryPackage } from "../advisories/mod.ts";
import { isWithdrawn, type Threat } from "./threats.ts";

const KNOWN = "SELECT advisory, state, notice FROM matched_advisories WHERE ecosystem = ? AND name = ? AND version = ?";
const SAVE = `
  INSERT INTO matched_advisories (ecosystem, name, version, advisory, state, notice, first_seen, last_seen, revision)
  VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, ?8)
  ON CONFLICT DO UPDATE SET state = ?5, notice = ?6, last_seen = max(last_seen, ?7), revision = ?8`;

interface Row {
  advisory: string;
  state: string;
  notice: string;
}

/** Call it inside `store.write`. */
export function saveMatchedAdvisories(
  store: Store,
  held: AdvisoryPackage & { version: string },
  threats: Threat[],
): void {
  const place = [held.ecosystem, held.name, held.version];
  const rows = store.sqlite.query<Row, string[]>(KNOWN).all(...place);
  const known = new Map(rows.map((row) => [row.advisory, row]));
  function save({ advisory, state, notice }: Row): void {
    const before = known.get(advisory);
    known.delete(advisory);
    if (before?.state === state && before.notice === notice) return;
    store.sqlite.query(SAVE).run(...place, advisory, state, notice, Date.now(), nextCount(store, "revision"));
  }
  for (const hit of threats.flatMap(({ hits }) => hits).filter(({ certain }) => certain)) {
    save({ advisory: hit.id, state: "affected", notice: JSON.stringify(hit) });
  }
  for (const row of [...known.values()]) {
    save({ ...row, state: isWithdrawn(store, row.advisory) ? "withdrawn" : "unaffected" });
  }
}
