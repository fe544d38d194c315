/** Finds lockfiles, requirements files and SBOMs, and reads the packages that they name. */
export { type FoundManifests, findManifests } from "./find.ts";
export type { Manifest, ManifestFormat, ManifestPackage } from "./manifest.ts";
export { readManifest } from "./read.ts";
