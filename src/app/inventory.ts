/** Recording which packages, skills and plugins are installed. */
import { type InventoryOptions, type InventoryResult, type MatchResult, takeInventory } from "../supply-chain/mod.ts";
import { afterChange } from "./after-change.ts";
import type { App } from "./app.ts";

export interface InventoryUpdate extends InventoryResult {
  findings: MatchResult;
}

/** Records what the manifests hold now, and matches it against the advisories. */
export async function updateInventory(
  { store, config, warn }: App,
  options: InventoryOptions,
): Promise<InventoryUpdate> {
  const result = await takeInventory(store, config, options);
  // The result counts the findings, so a failure to match must be an error and not the warning of `app.afterChange`.
  return { ...result, findings: await afterChange(store, config, { warn, strict: true }) };
}
