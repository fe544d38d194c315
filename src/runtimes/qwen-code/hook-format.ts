/** Where Qwen Code's hooks are set, and what switches them off. */
import type { HookFormat } from "../../detection/analyser/mod.ts";
import { locateSettings } from "../gemini-cli/hook-locations.ts";
import { systemFolder } from "../shared/hook-settings.ts";

export const QWEN_CODE_HOOKS: HookFormat = {
  runtime: "qwen-code",
  events: ["UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"],
  callEvent: "PreToolUse",
  locate: (environment) =>
    locateSettings(environment, {
      user: environment.env.QWEN_HOME || `${environment.home}/.qwen`,
      project: ".qwen",
      system: systemFolder(environment, "qwen-code", "QwenCode"),
      variablePrefix: "QWEN_CODE",
    }),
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
