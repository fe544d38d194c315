/** Proposes a next step for an entity. This is only a description: nothing is done without an approval. */
import type { Entity, Risk } from "../../contracts/mod.ts";
import { isDismissed } from "./factors.ts";

type Step = [kind: string, summary: string, rollback: string];

const AGENT_EXTENSION = /^pkg(?:ver)?:(?:skill|plugin):/;

function stepFor(entity: Entity, threatened: boolean): Step {
  const { id, type, properties } = entity;
  if (type === "finding" && (properties.disposition === "false_positive" || properties.disposition === "expected")) {
    return ["suppress", `Suppress what raised ${id}, for a limited time`, "Remove the suppression"];
  }
  if (type === "ioc" && /^ioc:(?:domain|host|ip):/.test(id))
    return ["deny_host", `Deny agents the host of ${id}`, "Remove the host from the deny list"];
  if (!threatened || isDismissed(entity))
    return ["watch", `Keep ${id} under watch; nothing known calls for more`, "Stop watching it"];
  if (AGENT_EXTENSION.test(id)) return ["quarantine", `Move ${id} out of the runtime's folders`, "Move it back"];
  switch (type) {
    case "package":
    case "package_version":
    case "dependency":
      return ["deny_package", `Deny further installs of ${id}`, "Remove it from the deny list"];
    case "advisory":
    case "vulnerability":
      return [
        "deny_package",
        `Deny further installs of the versions that ${id} affects`,
        "Remove them from the deny list",
      ];
    case "artifact":
    case "build":
    case "deployment":
      return ["hold_deployment", `Hold further deployments of ${id}`, "Release the hold"];
    case "asset":
    case "service":
    case "automation_run":
      return [
        "require_approvals",
        `Have the agents of ${id} ask before each sensitive call`,
        "Restore their earlier approval setting",
      ];
    default:
      return ["open_case", `Open a case for ${id}, with its evidence`, "Dismiss the case; nothing else changes"];
  }
}

/**
 * A finding about an advisory is fixed at its package, so that is the target. No suppression can cover such a finding.
 */
function findProposalTarget(entity: Entity): Entity {
  const { package: id, advisories } = entity.properties;
  if (entity.type !== "finding" || typeof id !== "string" || !Array.isArray(advisories)) return entity;
  return { ...entity, id, type: id.startsWith("pkgver:") ? "package_version" : "package" };
}

export function proposalFor(entity: Entity, threatened: boolean): Risk["proposal"] {
  const subject = findProposalTarget(entity);
  const [kind, summary, rollback] = stepFor(subject, threatened);
  return { kind, target: subject.id, summary, rollback, reversible: true, requires_approval: true };
}
