/** What the `inventory` and `assets` commands print. */
import type { InventoryUpdate } from "../../../app/inventory.ts";
import { visible } from "../../../base/mod.ts";
import type { Asset, Installed, Skip } from "../../../contracts/mod.ts";
import {
  advisoriesRevision,
  type InventoryOptions,
  listInstalled,
  listManifests,
  listUnreadFiles,
  readAsset,
} from "../../../supply-chain/mod.ts";
import type { Context } from "../context.ts";
import type { Result } from "../result.ts";
import { assetNote, inventoryLines } from "./inventory-views.ts";
import { notReadLines } from "./not-checked-views.ts";

const MAX_SKIPS_SHOWN = 10;

export function inventoryResult(context: Context, update: InventoryUpdate, { paths, build }: InventoryOptions): Result {
  const { store, view } = context;
  const { counts, problems, skipped } = update;
  const errors = problems.map(({ locator, reason }) => `Cannot read ${visible(locator)}: ${visible(reason)}`);
  const isEmpty = counts.manifests + counts.manifests_gone === 0;
  if (isEmpty && errors.length === 0) {
    const hint = paths ? "" : ` Name a project with: ${context.command("inventory", "PATH")}`;
    const readable = update.not_read.length > 0 ? " that can be read" : "";
    errors.push(
      `Found no lockfile, requirements file, SBOM or runtime's folder${readable}, so nothing was recorded.${hint}`,
    );
  } else if (build && !update.build) errors.push("The build was not recorded, since no manifest was read.");

  function listSkips(label: string, skips: Skip[]): string[] {
    const shown = view.verbose ? skips : skips.slice(0, MAX_SKIPS_SHOWN);
    const listed = shown.map(({ locator, reason }) => `${label} ${visible(locator)}: ${visible(reason)}`);
    return shown.length < skips.length ? [...listed, `${skips.length - shown.length} more: see --verbose`] : listed;
  }
  // The summary names the files that were not read, unless there is no summary.
  const warnings = [...listSkips("Skipped", skipped), ...listSkips("Not read:", isEmpty ? update.not_read : [])];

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
  const not_read = listUnreadFiles(store, asset.id);
  // The list can be long, so it is read only if it is to be printed.
  const installed = (): Installed[] => listInstalled(store, asset.id).map(({ item }) => item);
  return {
    value: { toJSON: () => ({ ...asset, manifests, not_read, installed: installed() }) },
    view: () => [
      ...assetNote({ asset, manifests, installed: view.verbose ? installed() : [] }, view.screen),
      ...notReadLines(not_read, view),
    ],
  };
}
