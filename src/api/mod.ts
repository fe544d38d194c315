/** The HTTP app that core and edge share, with its tokens and access log, and the client that calls it. Pure. */
export { ACCESS_LOG_ROWS, type AccessLog, createAccessLog } from "./access-log.ts";
export { type AccessEntry, type AccessFilter, readAccessLog } from "./access-rows.ts";
export { startAccessLog } from "./access-writer.ts";
export { type AppOptions, createApp } from "./app.ts";
export { readJson } from "./body.ts";
export { type Client, createClient } from "./client.ts";
export { sharedRoutes } from "./control-routes.ts";
export { type Failure, failureOf } from "./failure.ts";
export * from "./finding-overview.ts";
export { cannotListen, hostScreen, isLoopback, urlOf } from "./hosts.ts";
export type { Identity, Visitor } from "./identity.ts";
export { ontologyRoutes } from "./ontology-routes.ts";
export { createRateLimiter, parseRateLimit } from "./rate-limit.ts";
export * from "./records.ts";
export { jsonResponse } from "./responses.ts";
export { type Call, defineRoute, type OpenRoute, type Route } from "./route.ts";
export { type Caller, parseTokens, ROLES, type Role, type Tokens, tokenVariable } from "./tokens.ts";
export { type ClientOptions, RetryLaterError } from "./transport.ts";
