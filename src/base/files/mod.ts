/** Files: reading text as an editor saved it, writing privately and atomically, and pruning old ones. */

export { parseFault, searchedLines } from "./bad-line.ts";
export { createStampedFile, fileStamp, makePrivateFolder } from "./private-files.ts";
export { replaceFile, replaceInSteps } from "./replace-file.ts";
export { expiredFiles, newestFirst, pruneFolder, type Retention } from "./retention.ts";
export { cannotRead, encodingOf, readSavedText, savedText, whyUnreadable } from "./text-file.ts";
