/** What the package exports: the client and its types. Nothing here loads the server or the store. */

export type { Role } from "../base/http/mod.ts";
export type {
  DuplicateKeyError,
  Fault,
  Fields,
  LIMITS,
  PROBLEM_STATUS,
  ProblemCode,
  SEVERITIES,
  Severity,
  Sql,
  SqlValue,
  Statement,
  TACTICS,
  Tactic,
  UnavailableError,
  UsageError,
} from "../base/mod.ts";
export { ProblemError, SecopsError } from "../base/mod.ts";
export type * from "../contracts/mod.ts";
export { SCHEMA_VERSION } from "../contracts/mod.ts";
export { type Client, createClient } from "./client.ts";
export { type Failure, failureOf } from "./failure.ts";
export { type ClientOptions, RetryLaterError } from "./transport.ts";
