/** The packages that are installed, the advisories about them, and their latest releases. */

export * from "./advisories/mod.ts";
export * from "./feeds/mod.ts";
export * from "./inventory/mod.ts";
export * from "./manifests/mod.ts";
export * from "./matching/mod.ts";
export * from "./releases/mod.ts";
export * from "./servers/mod.ts";
