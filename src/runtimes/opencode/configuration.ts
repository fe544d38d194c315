/** What OpenCode's settings say that it can do. */
import { dirname, join } from "node:path";
import { type Fields, fieldsOf, listOf, parseJson, settingAt } from "../../base/mod.ts";
import { addActiveSettings } from "../shared/configuration/active-settings.ts";
import { addModule, addNpmPlugin, MODULE } from "../shared/configuration/plugins.ts";
import { addServers } from "../shared/configuration/servers.ts";
import { addSkills, projectSkills, userSkills } from "../shared/configuration/skills.ts";
import {
  type ConfigurationFormat,
  type Layer,
  projectOrigin,
  readLayer,
  type Survey,
  userOrigin,
} from "../shared/configuration/survey.ts";
import type { Mode, Origin } from "../shared/configuration/types.ts";
import { parsePathVariable } from "../shared/discovery/paths.ts";
import { systemFolder } from "../shared/hook-settings.ts";
import { stringOf, stringsOf } from "../shared/records/json.ts";

const SETTINGS = ["opencode.json", "opencode.jsonc"];
/** What decides about a command that no pattern names, the most specific first. */
const COMMAND_RULES = ["permission.bash.*", "permission.bash", "permission.*.*", "permission.*", "permission"];

const isOff = (mode: string): boolean => mode === "allow";

function findCommandRule(settings: Fields): Omit<Mode, "kind"> | undefined {
  return COMMAND_RULES.flatMap((setting) => {
    const value = stringOf(settingAt(settings, setting));
    return value ? { setting, value, off: isOff(value) } : [];
  })[0];
}

function readSettings(survey: Survey, layer: Layer): void {
  const { settings } = layer;
  const rule = findCommandRule(settings);
  if (rule) survey.addMode(layer, { kind: "permission", ...rule });
  for (const [name, agent] of Object.entries(fieldsOf(settings.agent))) {
    const own = fieldsOf(agent).disable === true ? undefined : findCommandRule(fieldsOf(agent));
    if (own?.off) survey.addMode(layer, { ...own, kind: "exception", setting: `agent.${name}.${own.setting}` });
  }
  addServers(survey, layer, settings.mcp);
  addActiveSettings(survey, layer, { commands: ["formatter.*", "lsp.*"], endpoints: ["provider.*.options.baseURL"] });
  // An entry is a name, or a name and its options.
  for (const spec of stringsOf(listOf(settings.plugin).map((entry) => [entry].flat()[0]))) {
    const path = spec.replace(/^file:\/\//, "");
    if (/^[./~]/.test(path)) addModule(survey, layer, survey.resolve(path, dirname(layer.file)));
    else addNpmPlugin(survey, layer, spec);
  }
  for (const path of stringsOf(settingAt(settings, "skills.paths")))
    addSkills(survey, { ...layer, file: survey.resolve(path, dirname(layer.file)) });
}

function readFolder(survey: Survey, origin: Origin): void {
  const inside = (name: string): Origin => ({ ...origin, file: join(origin.file, name) });
  if (!survey.files.hasFolder(origin.file)) return;
  for (const name of SETTINGS) readSettings(survey, readLayer(survey, inside(name)));
  for (const name of ["skills", "skill"]) addSkills(survey, inside(name));
  for (const name of ["plugins", "plugin", "tools", "tool"]) {
    for (const file of survey.files.list(inside(name).file, MODULE)) addModule(survey, { ...origin, file }, file);
  }
}

function read(survey: Survey): void {
  const { env, home, folder } = survey;
  const projects = survey.projects();
  readSettings(survey, readLayer(survey, userOrigin(folder, "config.json")));
  readFolder(survey, userOrigin(folder));
  const named = parsePathVariable(env.OPENCODE_CONFIG, home);
  if (named) readSettings(survey, readLayer(survey, userOrigin(named)));
  for (const extra of stringsOf([join(home, ".opencode"), parsePathVariable(env.OPENCODE_CONFIG_DIR, home)]))
    readFolder(survey, userOrigin(extra));
  for (const project of projects) {
    for (const name of SETTINGS) readSettings(survey, readLayer(survey, projectOrigin(project, name)));
    readFolder(survey, projectOrigin(project, ".opencode"));
  }
  for (const root of [...userSkills(survey, ".claude", ".agents"), ...projectSkills(projects, ".claude", ".agents")])
    addSkills(survey, root);

  const inVariables = {
    OPENCODE_CONFIG_CONTENT: fieldsOf(parseJson(env.OPENCODE_CONFIG_CONTENT ?? "")),
    OPENCODE_PERMISSION: { permission: parseJson(env.OPENCODE_PERMISSION ?? "") },
  };
  for (const [name, settings] of Object.entries(inVariables)) {
    readSettings(survey, { scope: "user", file: `$${name}`, enabled: true, settings });
  }
  for (const name of SETTINGS)
    readSettings(survey, readLayer(survey, survey.managed(`${systemFolder(survey, "opencode", "opencode")}/${name}`)));
}

export const OPENCODE_CONFIGURATION: ConfigurationFormat = {
  locate: ({ env, home }) => [join(parsePathVariable(env.XDG_CONFIG_HOME, home) ?? join(home, ".config"), "opencode")],
  marks: [".config/opencode", ".local/share/opencode"],
  read,
  defaults: { permission: "allow", sandbox: "off" },
  isOff,
  joinsToolNames: true,
};
