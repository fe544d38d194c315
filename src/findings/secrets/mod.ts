/** Exposed secrets: which credentials reached a model or a transcript, known only by keyed fingerprints. */
export { countSecrets, listSecrets, readSecret, type SecretFilter, type SecretSortKey } from "./list.ts";
export { setSecretState } from "./state.ts";
