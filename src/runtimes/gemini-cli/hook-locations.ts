/** Where Gemini CLI keeps its settings. Qwen Code has the same files under its own names. */
import type { HookEnvironment, HookFormat } from "../../detection/analyser/mod.ts";
import { managedFile, projectFiles, userFile } from "../shared/hook-settings.ts";

export interface SettingsFolders {
  user: string;
  /** Its name in a project. */
  project: string;
  system: string;
  /** How the variables start that move the administrator's files. */
  variablePrefix: string;
}

export function locateSettings(
  { env, cwd }: HookEnvironment,
  { user, project, system, variablePrefix }: SettingsFolders,
): ReturnType<HookFormat["locate"]> {
  return [
    userFile(user, "settings.json"),
    userFile(user, ".env"),
    ...projectFiles(cwd, `${project}/settings.json`, `${project}/.env`),
    managedFile(env[`${variablePrefix}_SYSTEM_SETTINGS_PATH`] || `${system}/settings.json`),
    managedFile(env[`${variablePrefix}_SYSTEM_DEFAULTS_PATH`] || `${system}/system-defaults.json`),
  ];
}
