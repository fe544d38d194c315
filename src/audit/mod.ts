/** The append-only, hash-chained trail of every change to findings and policy. */
export { readHead } from "./chain.ts";
export { type AuditEntry, type AuditFilter, appendAudit, listAudit } from "./trail.ts";
export { type AuditVerdict, verifyAudit } from "./verify.ts";
