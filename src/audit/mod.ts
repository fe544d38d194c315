/** The append-only, hash-chained trail of every change to findings and policy. */

export { acceptAuditBreak, findNewAuditBreak } from "./accepted-break.ts";
export { auditedDriver } from "./audited-driver.ts";
export { readHead } from "./chain.ts";
export { redactAudit } from "./redact.ts";
export { type AuditEntry, type AuditFilter, appendAudit, countAudit, listAudit } from "./trail.ts";
export { verifyAudit } from "./verify.ts";
