import type { OntologyReader } from "../../contracts/mod.ts";
import type { ActionRequest } from "./executor.ts";
import { findingIdOfEntity } from "./ontology.ts";

/**
 * The action that an entity's risk assessment recommends, ready for `proposeAction`. If the entity is a finding or an
 * alert, the action is linked to that finding.
 */
export async function proposalFromRisk(
  ontology: Pick<OntologyReader, "risk">,
  entity: string,
): Promise<ActionRequest & { kind: string }> {
  const { entity_id, level, score, proposal } = await ontology.risk(entity, {});
  const finding = findingIdOfEntity(entity_id);
  const reason = `Proposed from the risk of ${entity_id}, which is ${level} (${score})`;
  return { kind: proposal.kind, target: proposal.target, parameters: { reason, ...(finding && { finding }) } };
}
