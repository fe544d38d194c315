/** Which packages, skills and plugins are installed, on which machines, and who owns those. */
export { type AssetName, assetNames, findAsset } from "./asset-rows.ts";
export { listAssets, ownerName, readAsset, setAsset, worstFindingsOn } from "./assets.ts";
export { readBuild } from "./builds.ts";
export { checkoutOf, remoteName } from "./checkout.ts";
export { installedOn, listManifests, type ManifestSummary, type Placed } from "./installed.ts";
export { type ManifestContents, type Recorded, type RecordOptions, recordInventory } from "./record.ts";
export { type Inventoried, quarantineFolder, refreshExtensions, refreshInventory, takeInventory } from "./take.ts";
export { type Whereabouts, whereIs } from "./where.ts";
