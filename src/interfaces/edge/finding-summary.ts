/** One finding in the fleet's list: the core's summary, plus its machine and its pending triage commands. */
import { type Static, Type } from "@sinclair/typebox";
import { formatTime, SEVERITIES } from "../../base/mod.ts";
import { oneOf, orNull } from "../../base/schema/mod.ts";
import { ATTACK_TYPES, CONTROL_LIMITS, DISPOSITIONS, FindingSummarySchema, STATUSES } from "../../contracts/mod.ts";
import { SESSIONS } from "./finding-filter.ts";

const MAX_PENDING = 10;

const PendingSchema = Type.Object({
  id: Type.String({ description: "The command's ID" }),
  state: oneOf(["queued", "running", "recovered"]),
  status: orNull(oneOf(STATUSES)),
  disposition: orNull(oneOf(DISPOSITIONS)),
  has_note: Type.Boolean(),
});

export const FleetFindingSchema = Type.Object({
  ...FindingSummarySchema.properties,
  id: Type.String({ description: "The entity's ID, without `finding:svc:`" }),
  runner: orNull(Type.String()),
  asset: orNull(Type.String()),
  pending: Type.Array(PendingSchema, {
    description: `Its latest ${MAX_PENDING} triage commands that are queued or running`,
  }),
  pending_truncated: Type.Optional(
    Type.Literal(true, { description: "Present when more commands are pending than are listed" }),
  ),
});
export type FleetFinding = Static<typeof FleetFindingSchema>;

export interface FindingRow
  extends Pick<FleetFinding, "id" | "status" | "disposition" | "runner" | "asset" | "session"> {
  rank: number;
  title: string | null;
  first_seen: number;
  last_seen: number;
  properties: string;
  pending: string;
}

/** The columns of a `FindingRow`, from `fleet_findings f`. `now` is the parameter that holds the time. */
export function findingColumns(now: string): string {
  const expired = `(state = 'running' AND lease_expires_at <= ${now})`;
  return `f.id, f.rank, f.status, f.disposition, f.runner, f.title, f.first_seen, f.last_seen, f.properties,
    (${SESSIONS} LIMIT 1) AS session,
    (SELECT a.id FROM relationships r CROSS JOIN entities a ON a.n = r.to_n
     WHERE r.from_n = f.entity AND r.type = 'FINDING_ON_ASSET' AND NOT r.withdrawn LIMIT 1) AS asset,
    (SELECT json_group_array(json_object('id', id, 'state', iif(${expired}, 'recovered', state),
        'status', payload ->> 'status', 'disposition', payload ->> 'disposition',
        'has_note', json(iif(payload ->> 'note' IS NULL, 'false', 'true')))) FROM (
      SELECT * FROM control_commands c INDEXED BY control_commands_by_finding
      WHERE c.workspace = f.workspace AND c.finding = f.id AND state IN ('queued', 'recovered', 'running')
        AND NOT (${expired} AND attempts >= ${CONTROL_LIMITS.leases})
      ORDER BY n DESC LIMIT ${MAX_PENDING + 1})) AS pending`;
}

function toStringList(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** A source other than a runner may have put anything in a property, so the type of each is checked here. */
export function toFleetFinding(row: FindingRow): FleetFinding {
  const {
    runtime,
    rules,
    attack_types,
    mitre,
    evidence_total,
    outcome,
    package: packageId,
    advisories,
  } = JSON.parse(row.properties);
  const pending: FleetFinding["pending"] = JSON.parse(row.pending);
  return {
    id: row.id,
    title: row.title ?? row.id,
    severity: SEVERITIES[row.rank] ?? "INFO",
    status: row.status,
    disposition: row.disposition,
    runtime: toStringList(runtime)[0] ?? "unknown",
    session: row.session,
    session_key: null,
    first_seen: formatTime(row.first_seen),
    last_seen: formatTime(row.last_seen),
    attack_types: toStringList(attack_types).flatMap((name) => ATTACK_TYPES.filter((type) => type === name)),
    rules: toStringList(rules),
    mitre: toStringList(mitre),
    evidence_total: Number.isSafeInteger(evidence_total) ? evidence_total : 0,
    ...(typeof packageId === "string" && { package: packageId, advisories: toStringList(advisories) }),
    ...((outcome === "denied" || outcome === "failed") && { attempt: outcome }),
    runner: row.runner,
    asset: row.asset,
    pending: pending.slice(0, MAX_PENDING).reverse(),
    ...(pending.length > MAX_PENDING && { pending_truncated: true }),
  };
}
