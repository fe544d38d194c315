import type { SessionRef } from "../../contracts/mod.ts";
import { stringOf } from "../shared/records/json.ts";

/** A session's key and parent, which are kept outside its transcript. */
export type SessionNames = Pick<SessionRef, "key" | "parent" | "spawned">;

/** A session that only has a `parentKey` is a branch of that conversation, unless its own key says otherwise. */
export function parseSessionNames(recorded: Record<"key" | "spawnedBy" | "parentKey", unknown>): SessionNames {
  const [key, spawnedBy] = [stringOf(recorded.key), stringOf(recorded.spawnedBy)];
  const spawned = spawnedBy !== undefined || key?.includes(":subagent:");
  return { key, parent: spawnedBy ?? stringOf(recorded.parentKey), ...(spawned && { spawned }) };
}
