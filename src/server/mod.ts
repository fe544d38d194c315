/** The core's server: the shared app on the local store, and the routes over its findings and sessions. */

export { localControl } from "./local-control.ts";
export { type RunningServer, type ServerOptions, startServer } from "./server.ts";
