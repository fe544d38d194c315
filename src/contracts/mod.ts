/** The shapes, limits and errors that the other folders share. Pure. */
export * from "./action.ts";
export * from "./agent-event.ts";
export * from "./effect.ts";
export * from "./errors.ts";
export * from "./finding.ts";
export * from "./limits.ts";
export * from "./match.ts";
export * from "./one-of.ts";
export * from "./policy.ts";
export * from "./rule.ts";
export * from "./severity.ts";
export * from "./stored-event.ts";
export * from "./visible.ts";
