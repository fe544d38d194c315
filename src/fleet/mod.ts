/**
 * Managing many machines: `control` queues commands and records heartbeats, and each machine's `runner` reports to the
 * edge.
 */
export * from "./control/mod.ts";
export * from "./runner/mod.ts";
