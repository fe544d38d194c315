/** Triage of a finding that no machine can triage any more, because its machine was reinstalled or retired. */
import type { Statement } from "../../base/mod.ts";
import { type Command, SCHEMA_VERSION } from "../../contracts/mod.ts";
import { type OntologyContext, planSync } from "../../ontology/mod.ts";
import { FINDING_PREFIX, ownerSql } from "./owners.ts";

const IS_OWNED = `SELECT 1 FROM entities found WHERE workspace = ?1 AND id = ?2 AND live AND ${ownerSql("?2")} = ?3`;
/** The finding `?2` and its alerts, which share its state. */
const TRIAGED = `
  SELECT n FROM entities WHERE workspace = ?1 AND id = '${FINDING_PREFIX}' || ?2
  UNION ALL SELECT n FROM entities WHERE workspace = ?1 AND id > 'alert:svc:' || ?2 || '-' AND id < 'alert:svc:' || ?2 || '.'`;
// The machine's own claim is amended and keeps its time. Its hash becomes lower than any real one, so that the machine's
// word wins if it ever reports the finding again.
const AMEND = `
  UPDATE entity_claims SET content = json_patch(coalesce(content, '{}'), ?3), hash = min(hash, 0) - 1, received_at = ?4, actor = ?5
  WHERE entity IN (${TRIAGED}) AND NOT withdrawn
    AND EXISTS (SELECT 1 FROM control_commands WHERE workspace = ?1 AND id = ?6 AND state IN ('queued', 'running'))`;
/** Setting `live` is what refreshes the edge's list of findings. */
const REFRESH = `UPDATE entities SET live = live WHERE n IN (${TRIAGED})`;

type Triage = Pick<Command, "id" | "payload" | "queued_by">;

/** The statements that apply the triage while its command is open. Undefined if this runner has no such finding here either. */
export async function planOrphanTriage(
  { sql, workspace, now }: OntologyContext,
  { id, payload, queued_by: actor }: Triage,
  runner: string,
): Promise<Statement[] | undefined> {
  const { finding = "", status, disposition, note } = payload;
  const entity_id = FINDING_PREFIX + finding;
  if ((await sql.query(IS_OWNED, [workspace, entity_id, runner])).length === 0) return undefined;
  const changes = [status && `status to ${status}`, disposition && `disposition to ${disposition}`].filter(Boolean);
  // A note may be longer than an event's summary, and the command keeps it.
  const summary = `${actor} ${changes.length > 0 ? `set ${changes.join(" and ")}` : "added a note"} in ${id}`;
  const events = [
    {
      entity_id,
      id,
      type: "finding.triaged",
      summary: note && changes.length > 0 ? `${summary}, with a note` : summary,
    },
  ];
  const body = {
    schema_version: SCHEMA_VERSION,
    workspace,
    source: "operator",
    entities: [],
    relationships: [],
    events,
  };
  const patch = JSON.stringify({ properties: { status, disposition } });
  return [
    { sql: AMEND, params: [workspace, finding, patch, now(), actor, id] },
    { sql: REFRESH, params: [workspace, finding] },
    ...planSync(body, { workspace, receivedAt: now(), actor }),
  ];
}
