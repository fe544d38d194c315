/** Finds lockfiles, requirements files and SBOMs, and reads the packages that they name. */
export { type FoundManifests, findManifests } from "./find.ts";
export { isOptionalFile } from "./formats.ts";
export type { ManifestPackage } from "./manifest.ts";
export { type Manifest, readManifest } from "./read.ts";
