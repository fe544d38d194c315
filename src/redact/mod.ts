/** The one secret redactor: finds credentials in text and masks them, leaving the rest readable. Pure. */
export { findSecrets, redact, redactSpans } from "./redact.ts";
export { MASK, type Secret } from "./secret.ts";
