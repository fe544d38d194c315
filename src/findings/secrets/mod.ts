/** Exposed secrets: which credentials reached a model or a transcript, known only by keyed fingerprints. */

export { findCredentials, findLoneKey, findRandomValues, nameLoneKey, typedPassword } from "./find.ts";
export type { FoundValue } from "./found-value.ts";
export { KnownValues } from "./known-values.ts";
export { nameProviders, SOURCE_LABELS } from "./labels.ts";
export {
  countSecrets,
  countSecretsSeen,
  countUnsearchedSessions,
  listSecrets,
  readSecret,
  type SecretFilter,
  type SecretSortKey,
  streamSecrets,
  summariseSecrets,
} from "./list.ts";
export { type Exposure, recordExposure, type Sighting, updateSentOutcome } from "./record.ts";
export { fileFingerprint } from "./sightings.ts";
export { setSecretState } from "./state.ts";
