/** The log of requests to a server. Unlike the audit trail it is pruned, and no request waits for it. Pure. */

export { type AccessLog, createAccessLog } from "./buffer.ts";
export { type AccessEntry, type LatestAccess, readLatestAccess } from "./rows.ts";
export { startAccessLog } from "./writer.ts";
