export { type ManifestContents, type Recorded, type RecordOptions, recordInventory } from "./record.ts";
