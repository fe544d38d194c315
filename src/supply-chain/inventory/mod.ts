/** Which packages, skills and plugins are installed, on which machines, and who owns those machines. */
export { type AssetName, findAsset, listAssetNames } from "./asset-rows.ts";
export { listAssets, listWorstFindings, parseOwnerName, readAsset, setAsset } from "./assets.ts";
export { parseBuild } from "./builds.ts";
export { findCheckout, normaliseRemote } from "./checkout.ts";
export { quarantineFolder, refreshExtensions } from "./extensions.ts";
export { type InstalledRow, listInstalled, listManifests, type ManifestSummary } from "./installed.ts";
export { type Package, parseInstalledPackage } from "./installed-package.ts";
export { locatePackage, type PackageSearchResult } from "./locate-package.ts";
export { AGENT_SETTINGS, closeManifest } from "./manifest-rows.ts";
export { type ManifestContents, type RecordedInventory, type RecordOptions, recordInventory } from "./record.ts";
export { needsRenewal } from "./renewal.ts";
export {
  type InventoryOptions,
  type InventoryResult,
  refreshInventory,
  takeInventory,
} from "./take-inventory.ts";
export { listUnreadFiles, type UnreadFile } from "./unread-files.ts";
