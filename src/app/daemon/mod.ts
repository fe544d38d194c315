/** The daemon: the server, the watcher and the runner in one process. */

export { runDaemon } from "./daemon.ts";
export { createLog, type Log } from "./log.ts";
