/** What Gemini CLI's settings say that it can do. */
import { join } from "node:path";
import { fieldsOf } from "../../base/mod.ts";
import type { ConfigurationFormat } from "../shared/configuration/survey.ts";
import { parsePathVariable } from "../shared/discovery/paths.ts";
import { systemFolder } from "../shared/hook-settings.ts";
import { isYolo, readSettingsLayers } from "./settings-layers.ts";

export const GEMINI_CLI_CONFIGURATION: ConfigurationFormat = {
  locate: ({ env, home }) => [join(parsePathVariable(env.GEMINI_CLI_HOME, home) ?? home, ".gemini")],
  marks: [".gemini", ".gemini/tmp"],
  read(survey) {
    readSettingsLayers(survey, {
      project: ".gemini",
      system: systemFolder(survey, "gemini-cli", "GeminiCli"),
      variablePrefix: "GEMINI_CLI",
      modeSettings: ["tools.approvalMode", "general.defaultApprovalMode"],
      manifest: "gemini-extension.json",
      ignoresSharedFiles: true,
      listed: Object.keys(fieldsOf(survey.files.settings(join(survey.folder, "projects.json")).projects)),
    });
  },
  defaults: { permission: "default", sandbox: "off" },
  isOff: isYolo,
  joinsToolNames: true,
};
