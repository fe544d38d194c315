/** Builders for TypeBox schemas. Pure. */
export * from "./one-of.ts";
export * from "./or-null.ts";
export * from "./query.ts";
