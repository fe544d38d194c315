/** The one secret redactor: finds credentials in text and masks them, leaving the rest readable. Pure. */

export { cleanIdentifier, cleanText } from "./clean-text.ts";
export { looksLikePassword, looksLikeStrongPassword, namesSecretField } from "./forms.ts";
export { classifyName } from "./names.ts";
export { maskPassage } from "./passage.ts";
export { looksGenerated } from "./randomness.ts";
export {
  findRecognisedSecrets,
  findSecrets,
  findSecretsInIdentifier,
  redact,
  redactIdentifier,
  redactSpans,
  withSharedSearches,
} from "./redact.ts";
export { type Basis, MASK, type Secret } from "./secret.ts";
export { REDACTOR_VERSION } from "./version.ts";
