/** What the `inventory` and `assets` commands print. */
import type { InventoryUpdate } from "../../../app/inventory.ts";
import { visible } from "../../../base/mod.ts";
import type { Asset, Installed } from "../../../contracts/mod.ts";
import {
  advisoriesRevision,
  type InventoryOptions,
  listInstalled,
  listManifests,
  readAsset,
} from "../../../supply-chain/mod.ts";
import type { Context } from "../context.ts";
import type { Result } from "../result.ts";
import { assetNote, inventoryLines } from "./inventory-views.ts";

const MAX_SKIPS_SHOWN = 10;

export function inventoryResult(context: Context, update: InventoryUpdate, { paths, build }: InventoryOptions): Result {
  const { store, view } = context;
  const { counts, problems, skipped } = update;
  const errors = problems.map(({ locator, reason }) => `Cannot read ${visible(locator)}: ${visible(reason)}`);
  const isEmpty = counts.manifests + counts.manifests_gone === 0;
  if (isEmpty && errors.length === 0) {
    const hint = paths ? "" : ` Name a project with: ${context.command("inventory", "PATH")}`;
    errors.push(`Found no lockfile, requirements file, SBOM or runtime's folder, so nothing was recorded.${hint}`);
  } else if (build && !update.build) errors.push("The build was not recorded, since no manifest was read.");

  const shown = view.verbose ? skipped : skipped.slice(0, MAX_SKIPS_SHOWN);
  const warnings = shown.map(({ locator, reason }) => `Skipped ${visible(locator)}: ${visible(reason)}`);
  if (shown.length < skipped.length) warnings.push(`${skipped.length - shown.length} more: see --verbose`);

  function lines(): string[] {
    if (isEmpty) return [];
    const status = { open: readAsset(store, update.asset).open_findings, hasAdvisories: advisoriesRevision(store) > 0 };
    return inventoryLines(update, { ...update.findings, ...status }, view);
  }
  return {
    value: { ...update, ...(errors.length > 0 && { error: errors.join("\n") }) },
    view: lines,
    warnings,
    errors,
  };
}

export function assetDetailResult({ store, view }: Context, asset: Asset): Result {
  const manifests = listManifests(store, asset.id);
  // The list can be long, so it is read only if it is to be printed.
  const installed = (): Installed[] => listInstalled(store, asset.id).map(({ item }) => item);
  return {
    value: { toJSON: () => ({ ...asset, manifests, installed: installed() }) },
    view: () => assetNote({ asset, manifests, installed: view.verbose ? installed() : [] }, view.screen),
  };
}
