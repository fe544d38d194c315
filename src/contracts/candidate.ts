import { type Static, Type } from "@sinclair/typebox";
import { SEVERITIES } from "../base/mod.ts";
import { oneOf, orNull } from "../base/schema/mod.ts";

/** The ecosystems whose releases can be watched. */
export const REGISTRIES = ["npm", "pypi"] as const;
export type Registry = (typeof REGISTRIES)[number];

export const CANDIDATE_STATES = ["new", "promoted", "dismissed"] as const;
export type CandidateState = (typeof CANDIDATE_STATES)[number];

export const CANDIDATE_REASONS = [
  "new_install_script",
  "changed_publisher",
  "lost_provenance",
  "new_dependency",
  "long_silence",
  "look_alike_name",
] as const;

/** A published file, by its hash in hexadecimal. */
export interface Artifact {
  algorithm: string;
  digest: string;
}

const ReasonSchema = Type.Object({ code: oneOf(CANDIDATE_REASONS), detail: Type.String() });
export type CandidateReason = Static<typeof ReasonSchema>;

export const CandidateSchema = Type.Object({
  id: Type.String(),
  package: Type.String({ description: "The package version's entity ID (pkgver:…)" }),
  ecosystem: oneOf(REGISTRIES),
  name: Type.String(),
  version: Type.String(),
  compared_with: orNull(Type.String()),
  severity: oneOf(SEVERITIES),
  state: oneOf(CANDIDATE_STATES),
  reasons: Type.Array(ReasonSchema),
  published_at: Type.String(),
  created_at: Type.String(),
  updated_at: Type.String(),
});
export type Candidate = Static<typeof CandidateSchema>;
