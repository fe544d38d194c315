/** The approval gate, and one executor for each kind of action. */
export type { ActionRequest, Executor } from "./executor.ts";
