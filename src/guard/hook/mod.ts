/** The guard as an agent's hook: one process for each event. */
export { handleHookEvent } from "./hook.ts";
