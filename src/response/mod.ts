/** What is done about a finding: `cases`, `actions` under an approval, and explanations by a `model`. */
export * from "./actions/mod.ts";
export * from "./cases/mod.ts";
export * from "./model/mod.ts";
