import type { Effect } from "../contracts/mod.ts";

/** An event's `effects` column, which is null if it has none. */
export function parseEffects(json: string | null | undefined): Effect[] {
  return json ? JSON.parse(json) : [];
}
