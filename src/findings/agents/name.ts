import { RUNTIME_NAMES } from "../../contracts/mod.ts";

/** As its makers spell it. An unknown runtime keeps its own name. */
export function agentName(runtime: string): string {
  return Object.hasOwn(RUNTIME_NAMES, runtime) ? RUNTIME_NAMES[runtime as keyof typeof RUNTIME_NAMES] : runtime;
}
