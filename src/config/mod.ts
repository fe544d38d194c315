/** Settings, and the data folder: where it is, and how files are written into it and pruned. */
export { parseFault, searchedLines } from "./bad-line.ts";
export { type Config, type ConfigFlags, type Environment, findDataDir, loadConfig, workspaceOf } from "./config.ts";
export { readEnvFile } from "./env-file.ts";
export { localUser } from "./local-user.ts";
export { createStampedFile, fileStamp, makePrivateFolder, replaceFile } from "./private-files.ts";
export {
  expiredFiles,
  newestFirst,
  pruneFolder,
  type Retention,
  type RetentionTerms,
  retentionTerms,
} from "./retention.ts";
export { cannotRead, encodingOf, readSavedText, savedText, whyUnreadable } from "./saved-text.ts";
export { readSettings, type Settings } from "./settings.ts";
export { switchSetting } from "./switch.ts";
