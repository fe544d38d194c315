/** Where Gemini CLI's hooks are set, and what switches them off. */
import { listOf } from "../../base/mod.ts";
import type { HookFormat } from "../../detection/analyser/mod.ts";
import { isFalse, systemFolder } from "../shared/hook-settings.ts";
import { locateSettings } from "./hook-locations.ts";

export const GEMINI_CLI_HOOKS: HookFormat = {
  runtime: "gemini-cli",
  events: ["BeforeAgent", "BeforeTool", "AfterTool"],
  callEvent: "BeforeTool",
  locate: (environment) =>
    locateSettings(environment, {
      user: `${environment.env.GEMINI_CLI_HOME || environment.home}/.gemini`,
      project: ".gemini",
      system: systemFolder(environment, "gemini-cli", "GeminiCli"),
      variablePrefix: "GEMINI_CLI",
    }),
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
