/** The core's server: the shared app on the local store, and the routes over its findings and sessions. */

export { LIFETIME_SECONDS, signInLink } from "./passes.ts";
export { startServer } from "./server.ts";
