import type { OntologyReader } from "../../contracts/mod.ts";
import type { ActionRequest } from "./executor.ts";
import { findingKeyOf } from "./graph.ts";

/** What the risk of an entity proposes, ready for `proposeAction`. A finding's or an alert's action remediates that finding. */
export async function proposalFromRisk(
  ontology: Pick<OntologyReader, "risk">,
  entity: string,
): Promise<ActionRequest & { kind: string }> {
  const { entity_id, level, score, proposal } = await ontology.risk(entity, {});
  const finding = findingKeyOf(entity_id);
  const reason = `Proposed from the risk of ${entity_id}, which is ${level} (${score})`;
  return { kind: proposal.kind, target: proposal.target, parameters: { reason, ...(finding && { finding }) } };
}
