import type { DetailedWarning, Health } from "../../../../contracts/mod.ts";
import { useIsEdge } from "./session.ts";
import { useResource } from "./use-resource.ts";

/** This machine's warnings. Undefined until they have loaded, and on the edge. */
export function useWarnings(): DetailedWarning[] | undefined {
  return useResource<Health>(useIsEdge() ? undefined : "/health").data?.warnings;
}
