/** What Qwen Code's settings say that it can do. */
import { join } from "node:path";
import { settingAt } from "../../base/mod.ts";
import { isYolo, readSettingsLayers } from "../gemini-cli/settings-layers.ts";
import { addBlanketRules } from "../shared/configuration/allow-rules.ts";
import { addServerFile } from "../shared/configuration/servers.ts";
import { addSkills } from "../shared/configuration/skills.ts";
import { type ConfigurationFormat, projectOrigin } from "../shared/configuration/survey.ts";
import { parsePathVariable } from "../shared/discovery/paths.ts";
import { systemFolder } from "../shared/hook-settings.ts";
import { stringsOf } from "../shared/records/json.ts";

export const QWEN_CODE_CONFIGURATION: ConfigurationFormat = {
  locate: ({ env, home }) => [parsePathVariable(env.QWEN_HOME, home) ?? join(home, ".qwen")],
  marks: [".qwen", ".qwen/projects"],
  read(survey) {
    const { projects, layers } = readSettingsLayers(survey, {
      project: ".qwen",
      system: systemFolder(survey, "qwen-code", "QwenCode"),
      variablePrefix: "QWEN_CODE",
      modeSettings: ["approvalMode", "tools.approvalMode"],
      manifest: "qwen-extension.json",
      listed: [],
    });
    addBlanketRules(survey, layers, {
      anyCommand: /^(?:Bash|Shell|ShellTool|run_shell_command)(?:\(\*\))?$/,
      allow: ["permissions.allow", "tools.allowed"],
      stricter: ["permissions.ask", "permissions.deny", "tools.exclude"],
    });
    for (const project of projects) addServerFile(survey, projectOrigin(project, ".mcp.json"));
    for (const layer of layers) {
      for (const path of stringsOf(settingAt(layer.settings, "skills.directories")))
        addSkills(survey, { ...layer, file: survey.resolve(path, join(layer.file, "../..")) });
    }
  },
  defaults: { permission: "auto", sandbox: "off" },
  isOff: isYolo,
};
