/** What Gemini CLI's settings say that it can do. */
import { join } from "node:path";
import { fieldsOf, listOf } from "../../base/mod.ts";
import { addBlanketRules } from "../shared/configuration/allow-rules.ts";
import { type ConfigurationFormat, type Survey, userOrigin } from "../shared/configuration/survey.ts";
import { parsePathVariable } from "../shared/discovery/paths.ts";
import { systemFolder } from "../shared/hook-settings.ts";
import { numberOf } from "../shared/otlp/record.ts";
import { stringsOf } from "../shared/records/json.ts";
import { isYolo, readSettingsLayers } from "./settings-layers.ts";

/** A rule with any other field covers only some commands, or some modes. */
const BLANKET_FIELDS = new Set(["toolName", "decision", "priority", "allowRedirection", "denyMessage"]);

/** Of the rules that cover every command, the administrator's win, and then the one with the highest priority. */
function readPolicies(survey: Survey, system: string): void {
  const { files, folder } = survey;
  const [winner] = [survey.managed(join(system, "policies")), userOrigin(folder, "policies")].flatMap((origin) =>
    files
      .list(origin.file, /\.toml$/)
      .flatMap((file) => listOf(files.settings(file).rule).map((rule) => ({ ...origin, file, rule: fieldsOf(rule) })))
      .filter(({ rule }) => stringsOf(rule.toolName).some((name) => name === "*" || name === "run_shell_command"))
      .filter(({ rule }) => Object.keys(rule).every((field) => BLANKET_FIELDS.has(field)))
      .sort((a, b) => (numberOf(b.rule.priority) ?? 0) - (numberOf(a.rule.priority) ?? 0)),
  );
  if (winner?.rule.decision === "allow")
    survey.addMode(winner, { kind: "exception", setting: "rule.decision", value: "allow", off: true });
}

export const GEMINI_CLI_CONFIGURATION: ConfigurationFormat = {
  locate: ({ env, home }) => [join(parsePathVariable(env.GEMINI_CLI_HOME, home) ?? home, ".gemini")],
  marks: [".gemini", ".gemini/tmp"],
  read(survey) {
    const system = systemFolder(survey, "gemini-cli", "GeminiCli");
    const { layers } = readSettingsLayers(survey, {
      project: ".gemini",
      system,
      variablePrefix: "GEMINI_CLI",
      modeSettings: ["tools.approvalMode", "general.defaultApprovalMode"],
      manifest: "gemini-extension.json",
      ignoresSharedFiles: true,
      listed: Object.keys(fieldsOf(survey.files.settings(join(survey.folder, "projects.json")).projects)),
    });
    addBlanketRules(survey, layers, {
      anyCommand: /^(?:run_shell_command|ShellTool)$/,
      allow: ["tools.allowed"],
      stricter: ["tools.exclude"],
    });
    readPolicies(survey, system);
  },
  defaults: { permission: "default", sandbox: "off" },
  isOff: isYolo,
  joinsToolNames: true,
};
