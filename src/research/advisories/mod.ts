/** The advisory store: OSV records, KEV and EPSS, and which versions they cover. */
export { type AdvisoryHit, advisoriesAffecting } from "./affecting.ts";
export { advisoriesRevision, packageRevision, packagesChangedSince } from "./changes.ts";
export { type AdvisoryGroup, advisoryGroup } from "./group.ts";
export { type AdvisoryImportOptions, importAdvisories, importAdvisoryBytes, importRecords } from "./import.ts";
export type { AdvisoryPackage } from "./package-key.ts";
export type { AdvisoryImport, AdvisoryProblem, ImportCounts } from "./tally.ts";
