/** Where Qwen Code's hooks are set, and what switches them off. */
import type { HookFormat } from "../../detection/analyser/mod.ts";
import { managedFile, projectFiles, systemFolder, userFile } from "../shared/hook-settings.ts";

export const QWEN_CODE_HOOKS: HookFormat = {
  runtime: "qwen-code",
  events: ["UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"],
  callEvent: "PreToolUse",
  locate(environment) {
    const { env, home, cwd } = environment;
    const folder = env.QWEN_HOME || `${home}/.qwen`;
    const system = systemFolder(environment, "qwen-code", "QwenCode");
    return [
      userFile(folder, "settings.json"),
      userFile(folder, ".env"),
      ...projectFiles(cwd, ".qwen/settings.json", ".qwen/.env"),
      managedFile(env.QWEN_CODE_SYSTEM_SETTINGS_PATH || `${system}/settings.json`),
      managedFile(env.QWEN_CODE_SYSTEM_DEFAULTS_PATH || `${system}/system-defaults.json`),
    ];
  },
  files: /\/\.qwen\/(?:settings\.json|\.env)$|\/qwen-?code\/(?:settings|system-defaults)\.json$/i,
  comments: /\.json$/,
  entry: {
    layout: "grouped",
    commandFields: ["command"],
    harmlessFields: ["name", "description", "statusMessage"],
    timeout: { field: "timeout", defaultSeconds: 60, toSeconds: (value) => (value >= 1000 ? value / 1000 : value) },
    needsExitStatus: true,
  },
  switches: [{ name: "disableAllHooks", isOff: Boolean }],
  launch: {
    programs: "qwen qwen-code",
    skipFlags: "--bare --safe-mode",
    skipVariables: "QWEN_CODE_SIMPLE QWEN_CODE_SAFE_MODE",
    loadsDotenv: true,
    folderVariables: "QWEN_HOME QWEN_CODE_SYSTEM_SETTINGS_PATH QWEN_CODE_SYSTEM_DEFAULTS_PATH",
  },
};
