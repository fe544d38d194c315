/**
 * What any program needs: errors, text, time, paging and hashing. This module is pure and loads no library. Each
 * subfolder with a `mod.ts`, such as `files`, `http`, `ids` or `redact`, is imported separately.
 */

export * from "./content-hash.ts";
export * from "./errors.ts";
export * from "./json.ts";
export * from "./lazy.ts";
export * from "./limits.ts";
export * from "./mitre-tactics.ts";
export * from "./paging.ts";
export * from "./problem.ts";
export * from "./request-values.ts";
export * from "./severity.ts";
export * from "./sql.ts";
export * from "./take.ts";
export * from "./text/counted.ts";
export * from "./text/cues.ts";
export * from "./text/defang.ts";
export * from "./text/markdown.ts";
export * from "./text/shell-quote.ts";
export * from "./text/shorten.ts";
export * from "./text/suggest.ts";
export * from "./text/visible.ts";
export * from "./text/words.ts";
export * from "./time.ts";
