/**
 * Responding to findings: `cases` to investigate them, `actions` that need an approval, and explanations by an `llm`.
 */
export * from "./actions/mod.ts";
export * from "./cases/mod.ts";
export * from "./llm/mod.ts";
