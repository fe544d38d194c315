/** The index of calls: what each touched, packed into blocks of columns. A scan loads only this part. */
export { type Block, columnName, type Dimension, eachBlock, FLAGS, free, readColumn } from "./block.ts";
export { readBlocks, updateActivityIndex } from "./block-store.ts";
export { buildBlocks } from "./build-blocks.ts";
export { type CallDetails, readCall } from "./calls.ts";
export { type Dictionary, decodeEntries, findEntries, findNearby, readDictionary } from "./dictionary.ts";
export { type Decision, readDecisions } from "./guard.ts";
export { findHome, normalisePath, restAfter, toStoredPath } from "./homes.ts";
export { foldText, keepWithText } from "./text.ts";
export { formatPackage } from "./touched.ts";
