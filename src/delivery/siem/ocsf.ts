/** A finding as an OCSF Detection Finding. */
import { version } from "../../../package.json";
import { atLeast, severityRank } from "../../base/mod.ts";
import type { Finding } from "../../contracts/mod.ts";

const SCHEMA_VERSION = "1.8.0";
const CLASS_UID = 2004;
const ACTIVITIES = { Create: 1, Update: 2, Close: 3 } as const;
const STATUSES = { New: 1, "In Progress": 2, Suppressed: 3, Resolved: 4 } as const;
const SEVERITY_NAMES = ["Informational", "Low", "Medium", "High", "Critical"];

export interface OcsfOptions {
  /** The machine's name. */
  host: string;
  /** Whether the receiver already has this finding. By default, true if the finding has changed since it was opened. */
  known?: boolean;
}

function toOcsfStatus({ status, disposition }: Finding): keyof typeof STATUSES {
  if (disposition !== "unreviewed" && disposition !== "true_positive") return "Suppressed";
  if (status === "closed") return "Resolved";
  return status === "open" ? "New" : "In Progress";
}

function toOcsfAttack(uid: string): object {
  const [technique, sub] = uid.split(".");
  return { technique: { uid: technique }, ...(sub && { sub_technique: { uid } }) };
}

export function ocsfFinding(finding: Finding, options: OcsfOptions): Record<string, unknown> {
  const { id, history, rule_details: rules, session, runtime } = finding;
  const { host, known = history.some(({ action }) => action !== "created") } = options;
  const activity = finding.status === "closed" ? "Close" : known ? "Update" : "Create";
  const [first, last] = [Date.parse(finding.first_seen), Date.parse(finding.last_seen)];
  const modified = Math.max(last, ...history.slice(-1).map(({ time }) => Date.parse(time)));
  const [rank, status, [mainRule]] = [severityRank(finding.severity), toOcsfStatus(finding), rules];
  const analytics = finding.rules.map((uid, index) => ({ type_id: 1, type: "Rule", uid, name: rules[index]?.title }));
  return {
    category_uid: 2,
    category_name: "Findings",
    class_uid: CLASS_UID,
    class_name: "Detection Finding",
    activity_id: ACTIVITIES[activity],
    activity_name: activity,
    type_uid: CLASS_UID * 100 + ACTIVITIES[activity],
    type_name: `Detection Finding: ${activity}`,
    time: activity === "Create" ? last : modified,
    severity_id: rank + 1,
    severity: SEVERITY_NAMES[rank],
    status_id: STATUSES[status],
    status,
    is_alert: atLeast(finding.severity, "HIGH"),
    message: finding.title,
    comment: finding.notes.at(-1)?.text,
    metadata: { version: SCHEMA_VERSION, product: { name: "secops", vendor_name: "secops", version } },
    finding_info: {
      uid: id,
      title: finding.title,
      desc: mainRule?.why,
      types: finding.attack_types,
      first_seen_time: first,
      last_seen_time: last,
      modified_time: modified,
      analytic: analytics[0],
      related_analytics: analytics.slice(1),
      attacks: finding.mitre.map(toOcsfAttack),
    },
    remediation: mainRule && { desc: mainRule.advice },
    resources: [
      { type: "host", name: host },
      ...(session ? [{ type: "agent_session", uid: session, name: finding.session_key ?? session }] : []),
      ...(finding.package ? [{ type: "package", uid: finding.package }] : []),
    ],
    evidences: finding.evidence.map(({ event_id, time, tool, summary, outcome, rules, locator }) => ({
      uid: event_id,
      data: { time, tool, summary, outcome, rules, locator },
    })),
    unmapped: {
      runtime,
      status: finding.status,
      disposition: finding.disposition,
      evidence_total: finding.evidence_total,
      advisories: finding.advisories,
    },
  };
}
