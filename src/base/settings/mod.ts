/** Settings from flags, the environment, `secops.env` and `config.toml`, and where the data folder is. */

export { type Admission, NO_SENDERS, ROUTE, readAdmission, type SigningKeys } from "./chat.ts";
export { type Config, type ConfigFlags, type Environment, findDataDir, loadConfig, workspaceOf } from "./config.ts";
export { readEnvFile } from "./env-file.ts";
export { localUser } from "./local-user.ts";
export { type RetentionTerms, retentionTerms } from "./retention-terms.ts";
export { readSettings, type Settings } from "./settings.ts";
export { switchSetting } from "./switch.ts";
