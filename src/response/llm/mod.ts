/**
 * Asking a language model about an entity: building its context, checking its claims against that context, and storing
 * the result.
 */

export { checkClaims } from "./check-claims.ts";
export { buildContext, type ModelContext } from "./context.ts";
export { configuredEndpoint, requestCompletion } from "./endpoint.ts";
export { explainEntity } from "./explain.ts";
export { parseReply } from "./parse-reply.ts";
export { entityIdAndAliases, findModelResult, listModelResults, type StoredResult } from "./results.ts";
