/** Renaming a runner, for a machine whose name or token label has changed. */
import { badParameter } from "../../base/mod.ts";
import { type Renamed, RenameSchema } from "../../contracts/mod.ts";
import { fieldError } from "../../ontology/mod.ts";
import type { ControlContext } from "./context.ts";
import { ASSET_PREFIX, FINDING_PREFIX, idPrefixSql, ownerSql } from "./owners.ts";
import { parseBody } from "./request-bodies.ts";

// In each statement `?1` is the workspace, `?2` the old name and `?3` the new.
const OWNED_ENTITIES = `
  entities found WHERE n IN (
    SELECT n FROM entities WHERE workspace = ?1 AND ${idPrefixSql(ASSET_PREFIX)}
    UNION ALL SELECT n FROM entities WHERE workspace = ?1 AND ${idPrefixSql(FINDING_PREFIX)})
  AND ${ownerSql("found.id")} = ?2`;
const OPEN_COMMANDS = "workspace = ?1 AND state IN ('queued', 'recovered', 'running') AND runner = ?2";
const RUNNER = "control_runners WHERE workspace = ?1 AND name = ?2";
const COUNTS = `
  SELECT (SELECT count(*) FROM ${OWNED_ENTITIES}) AS entities, (SELECT count(*) FROM control_commands WHERE ${OPEN_COMMANDS}) AS commands,
    (SELECT count(*) FROM ${RUNNER}) AS runners`;

type Counts = Record<"entities" | "commands" | "runners", number>;

/** Moves the old name's asset, findings and open commands to the new name, and deletes the old runner. */
export async function renameRunner(context: ControlContext, body: unknown, actor: string): Promise<Renamed> {
  const { from, to } = parseBody(RenameSchema, body);
  if (from === to) throw badParameter("/to", "Expected a name that differs from the old one");
  const old = [context.workspace, from];
  const [counts] = await context.sql.query<Counts>(COUNTS, old);
  if (!counts || !Object.values(counts).some(Boolean)) {
    throw fieldError("not_found", "/from", `Nothing here belongs to a runner named ${from}`);
  }
  await context.commit(
    [
      { sql: "UPDATE control_owners SET runner = ?3 WHERE workspace = ?1 AND runner = ?2", params: [...old, to] },
      // Any entities that the old name still owns were synced with an unlabelled token, and so have no owner row yet.
      {
        sql: `INSERT INTO control_owners (workspace, id, runner, taken_at) SELECT ?1, id, ?3, ?4 FROM ${OWNED_ENTITIES}`,
        params: [...old, to, context.now()],
      },
      { sql: `UPDATE control_commands SET runner = ?3 WHERE ${OPEN_COMMANDS}`, params: [...old, to] },
      { sql: `DELETE FROM ${RUNNER}`, params: old },
    ],
    { actor, action: "runner.renamed", subject: from, detail: { to } },
  );
  return { from, to, entities: counts.entities, commands: counts.commands };
}
