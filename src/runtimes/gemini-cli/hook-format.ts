/** Where Gemini CLI's hooks are set, and what switches them off. */
import { listOf } from "../../base/mod.ts";
import type { HookFormat } from "../../detection/analyser/mod.ts";
import { isFalse, managedFile, projectFiles, systemFolder, userFile } from "../shared/hook-settings.ts";

export const GEMINI_CLI_HOOKS: HookFormat = {
  runtime: "gemini-cli",
  events: ["BeforeAgent", "BeforeTool", "AfterTool"],
  callEvent: "BeforeTool",
  locate(environment) {
    const { env, home, cwd } = environment;
    const folder = `${env.GEMINI_CLI_HOME || home}/.gemini`;
    const system = systemFolder(environment, "gemini-cli", "GeminiCli");
    return [
      userFile(folder, "settings.json"),
      userFile(folder, ".env"),
      ...projectFiles(cwd, ".gemini/settings.json", ".gemini/.env"),
      managedFile(env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || `${system}/settings.json`),
      managedFile(env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || `${system}/system-defaults.json`),
    ];
  },
  files: /\/\.gemini\/(?:settings\.json|\.env)$|\/gemini-?cli\/(?:settings|system-defaults)\.json$/i,
  comments: /\.json$/,
  entry: {
    layout: "grouped",
    commandFields: ["command"],
    harmlessFields: ["name", "description"],
    timeout: { field: "timeout", defaultSeconds: 60, toSeconds: (milliseconds) => milliseconds / 1000 },
    needsExitStatus: true,
  },
  switches: [
    { name: "hooksConfig.enabled", isOff: isFalse },
    { name: "hooksConfig.disabled", isOff: (list, names) => names.some((name) => listOf(list).includes(name)) },
  ],
  launch: {
    programs: "gemini gemini-cli",
    loadsDotenv: true,
    folderVariables: "GEMINI_CLI_HOME GEMINI_CLI_SYSTEM_SETTINGS_PATH GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
  },
};
