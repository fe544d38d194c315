/** What the package exports: the client and its types. Nothing here loads the server or the store. */
export type * from "../contracts/mod.ts";
export { ProblemError, SCHEMA_VERSION, SecopsError } from "../contracts/mod.ts";
export { type Client, createClient } from "./client.ts";
export { type Failure, failureOf } from "./failure.ts";
export type * from "./records.ts";
export type { Role } from "./tokens.ts";
export { type ClientOptions, RetryLaterError } from "./transport.ts";
