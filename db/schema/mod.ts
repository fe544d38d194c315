/** The tables of the local store. Times are epoch milliseconds, and all text from telemetry is already redacted. */

export * from "./actions.ts";
export * from "./activity.ts";
export * from "./advisories.ts";
export * from "./audit.ts";
export * from "./cases.ts";
export * from "./configuration.ts";
export * from "./deliveries.ts";
export * from "./events.ts";
export * from "./findings.ts";
export * from "./inventory.ts";
export * from "./matching.ts";
export * from "./meta.ts";
export * from "./model.ts";
export * from "./releases.ts";
export * from "./runner.ts";
export * from "./secrets.ts";
export * from "./servers.ts";
