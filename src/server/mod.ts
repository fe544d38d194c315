/** The core's server: the shared app on the local store, and the routes over its findings and sessions. */

export { urlOf } from "../api/mod.ts";
export { checkHealth } from "./health.ts";
export { localControl } from "./local-control.ts";
export { LIFETIME_SECONDS, signInLink } from "./passes.ts";
export { type RunningServer, type ServerOptions, startServer } from "./server.ts";
