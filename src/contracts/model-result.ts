/** What a model said about an entity, after its claims were checked against the context that it was given. */
import { type Static, Type } from "@sinclair/typebox";
import { oneOf, orNull } from "../base/schema/mod.ts";

const Texts = Type.Array(Type.String());

const ClaimSchema = Type.Object({
  text: Type.String(),
  citations: Type.Array(Type.String(), {
    description: "Entity IDs, evidence locators, relationships as `FROM TYPE TO`, events, or `risk`",
  }),
});
export type ModelClaim = Static<typeof ClaimSchema>;

const UnsupportedClaimSchema = Type.Object({
  ...ClaimSchema.properties,
  claimed_as: oneOf(["fact", "inference", "contradiction", "evidence_reference", "unsupported_claim"]),
  reason: Type.String(),
});
export type UnsupportedClaim = Static<typeof UnsupportedClaimSchema>;

const AnswerSchema = Type.Object({
  facts: Type.Array(ClaimSchema),
  inferences: Type.Array(ClaimSchema),
  contradictions: Type.Array(ClaimSchema),
  unsupported_claims: Type.Array(UnsupportedClaimSchema),
  missing_evidence: Texts,
  limitations: Texts,
  confidence: orNull(Type.Number({ minimum: 0, maximum: 1, description: "The model's own estimate, if it gave one" })),
  evidence_references: Texts,
});
export type ModelAnswer = Static<typeof AnswerSchema>;

export const ModelResultSchema = Type.Object({
  id: Type.String(),
  entity_id: Type.String(),
  model: Type.String(),
  context_hash: Type.String({ description: "The hash of the messages that were sent" }),
  actor: Type.String(),
  created_at: Type.String({ description: "RFC 3339, in UTC" }),
  ...AnswerSchema.properties,
});
export type ModelResult = Static<typeof ModelResultSchema>;
