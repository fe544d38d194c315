/** Files: reading UTF-8 and UTF-16 text, writing privately and atomically, and pruning old ones. */

export { isWithin } from "./is-within.ts";
export { describeParseError, searchableLines } from "./parse-error.ts";
export { cannotWrite, createStampedFile, fileStamp, makePrivateFolder } from "./private-files.ts";
export { readChunks } from "./read-chunks.ts";
export { replaceFile, replaceInSteps } from "./replace-file.ts";
export { expiredFiles, newestFirst, pruneFolder, type Retention } from "./retention.ts";
export { decodeChunks, decodeText, detectEncoding, type TextEncoding } from "./text-encoding.ts";
export { cannotRead, describeFileError, readFileWithin, readTextFile } from "./text-file.ts";
export { readTextPieces } from "./text-pieces.ts";
