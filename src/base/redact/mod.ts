/** The one secret redactor: finds credentials in text and masks them, leaving the rest readable. Pure. */

export { cleanText } from "./clean-text.ts";
export { maskPassage } from "./passage.ts";
export { findSecrets, redact, redactSpans } from "./redact.ts";
export { MASK, type Secret } from "./secret.ts";
export { REDACTOR_VERSION } from "./version.ts";
