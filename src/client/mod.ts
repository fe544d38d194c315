/** The typed HTTP client of a core or an edge. `package.ts` is what the npm package exports of it. Pure. */

export type { Client } from "./client.ts";
export { createClient } from "./client.ts";
export { failureOf } from "./failure.ts";
export { ForeignResponseError, RetryLaterError } from "./transport.ts";
