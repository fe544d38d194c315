/** Settings from flags, the environment, `secops.env` and `config.toml`, and where the data folder is. */

export { readBooleanSetting } from "./boolean-setting.ts";
export {
  CHAT_WEBHOOK_PATH,
  type ChatAuthSettings,
  NO_SENDERS_MESSAGE,
  readChatAuthSettings,
  type SigningKeys,
} from "./chat.ts";
export { type Config, type ConfigFlags, type Environment, loadConfig, readWorkspace } from "./config.ts";
export { createScrubber, holdsSecret, type Scrub, scrubAndShorten } from "./configured-secrets.ts";
export { findDataDir, findDbPath } from "./data-folder.ts";
export { readEnvFile } from "./env-file.ts";
export { ENVIRONMENT_ONLY, KNOWN_SETTINGS, SETTINGS_BY_TOPIC } from "./known-settings.ts";
export { localUser } from "./local-user.ts";
export { readOptionalText } from "./optional-text.ts";
export { type RetentionPeriods, readRetentionPeriods } from "./retention-periods.ts";
export { readSettings, type Settings } from "./settings.ts";
