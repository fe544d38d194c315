/** Redacts again what an earlier release stored, once for each version of the redactor. */

export { type RedactOptions, redactStored } from "./redact-stored.ts";
export { TEXT_COLUMNS } from "./tables.ts";
