import type { SyncBody } from "../../../../src/contracts/mod.ts";
import { batch, type Deployment } from "./target.ts";

/** The IDs of one data folder's records. `seed` is two hexadecimal digits. */
export function machineIds(seed: string) {
  const [key, short] = [seed.repeat(16), seed.repeat(8).toUpperCase()];
  return {
    asset: `asset:edge:${key}`,
    source: `source:codex:${key}`,
    manifest: `manifest:svc:${key}-1`,
    repository: `repository:svc:${key}-1`,
    numberedSession: `automation_run:codex:${key}-1`,
    finding: `finding:svc:OCF-${short}`,
    alert: `alert:svc:OCF-${short}-1`,
    decision: `triage_decision:svc:OCF-${short}-2`,
    session: `automation_run:codex:${seed.repeat(4)}-0000-4000-8000-000000000000`,
    evidence: `evidence:svc:${seed.repeat(8)}`,
    action: `remediation_action:svc:ACT-${short}`,
    approval: `approval:svc:ACT-${short}`,
    publication: `publication:svc:ACT-${short}`,
    case: `case:svc:CASE-${short}`,
  };
}

export function typeOf(id: string): string {
  return id.startsWith("case:") ? "research_case" : id.slice(0, id.indexOf(":"));
}

/** One record of each type that derives from a machine, as its runner sends them. */
export function machineBatch(deployment: Deployment, runner: string, ids: ReturnType<typeof machineIds>): SyncBody {
  const open = { severity: "HIGH", status: "open" };
  const extras = {
    [ids.asset]: { name: runner },
    [ids.finding]: { properties: open },
    [ids.alert]: { properties: open },
    [ids.session]: { aliases: [ids.session.slice(-36)], properties: { tool_calls: 3 } },
  };
  return batch(deployment, {
    source: `runner:${runner}`,
    observed_at: "2026-01-01T00:00:00.000Z",
    entities: Object.values(ids).map((id) => ({ id, type: typeOf(id), ...extras[id] })),
    relationships: [
      { type: "FINDING_ON_ASSET", from: ids.finding, to: ids.asset },
      { type: "MANIFEST_ON_ASSET", from: ids.manifest, to: ids.asset },
      { type: "RUNS_ON_ASSET", from: ids.session, to: ids.asset },
      { type: "RUN_PRODUCED_RESULT", from: ids.session, to: ids.finding },
      { type: "FINDING_SUPPORTED_BY_EVIDENCE", from: ids.finding, to: ids.evidence },
      { type: "ALERT_DERIVED_FROM_FINDING", from: ids.alert, to: ids.finding },
    ],
  });
}
