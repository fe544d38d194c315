/** The notices of the whole fleet, so that none is out of sight on another page of the status. */
import { FLEET_NOTICE_MESSAGES, type FleetNotice, type FleetNoticeCode } from "../../contracts/mod.ts";
import type { OntologyContext } from "../../ontology/mod.ts";
import { describeGuardOutages } from "./guard-outages.ts";
import { HAS_STANDING_ALARM, type MachineRow, toMachineNotices } from "./machines.ts";
import { groupByCode } from "./runner-warnings.ts";

const RUNNERS = `
  SELECT name, ${HAS_STANDING_ALARM} AS alarmed, heartbeat -> 'guards' AS guards FROM control_runners
  WHERE workspace = ?1 AND (alarmed OR guards IS NOT NULL)`;
const MACHINES = `
  SELECT m.*, refusal ->> 'by_runner' AS by_runner,
    EXISTS (SELECT 1 FROM control_runners r WHERE r.workspace = ?1 AND r.name = m.name) AS listed
  FROM control_machines m WHERE workspace = ?1 AND coalesce(replaced_at, refusal) IS NOT NULL`;

type Runner = { name: string; alarmed: number; guards: string | null };
type Machine = MachineRow & { by_runner: number | null; listed: number };

function listRunnerCodes({ alarmed, guards }: Runner): FleetNoticeCode[] {
  const isGuardOut = describeGuardOutages(JSON.parse(guards ?? "[]")).length > 0;
  return [...(alarmed ? ["audit_alarm" as const] : []), ...(isGuardOut ? ["guard_not_judging" as const] : [])];
}

function listMachineCodes(row: Machine, now: number): FleetNoticeCode[] {
  const { identity, refused } = toMachineNotices(row, now);
  // A runner whose heartbeats are refused shows nowhere else, even if it was retired. Any other sender is not a machine.
  if (!row.listed) return refused && row.by_runner ? ["cannot_report"] : [];
  return [
    ...(identity && !identity.acknowledged ? [identity.kind] : []),
    ...(refused && !refused.acknowledged ? ["refused" as const] : []),
  ];
}

export async function readFleetNotices({ sql, workspace, now }: OntologyContext): Promise<FleetNotice[]> {
  const [runners, machines] = await Promise.all([
    sql.query<Runner>(RUNNERS, [workspace]),
    sql.query<Machine>(MACHINES, [workspace]),
  ]);
  return groupByCode(FLEET_NOTICE_MESSAGES, [
    ...runners.map((row) => ({ name: row.name, codes: listRunnerCodes(row) })),
    ...machines.map((row) => ({ name: row.name, codes: listMachineCodes(row, now()) })),
  ]);
}
