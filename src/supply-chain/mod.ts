/** What is installed, what is known against it, and what its registries have published lately. */

export * from "./advisories/mod.ts";
export * from "./feeds/mod.ts";
export * from "./inventory/mod.ts";
export * from "./manifests/mod.ts";
export * from "./matching/mod.ts";
export * from "./releases/mod.ts";
