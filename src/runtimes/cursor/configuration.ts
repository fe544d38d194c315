/** What Cursor's settings say that it can do. The modes are its command line's: the editor keeps its own in a database. */
import { join } from "node:path";
import { PLUGIN_MANIFESTS } from "../claude-code/configuration.ts";
import { addBlanketRules } from "../shared/configuration/allow-rules.ts";
import { addHooks } from "../shared/configuration/hooks.ts";
import { addPluginsUnder } from "../shared/configuration/plugins.ts";
import { addServerFile } from "../shared/configuration/servers.ts";
import { addSkills, projectSkills, userSkills } from "../shared/configuration/skills.ts";
import {
  addModeSetting,
  type ConfigurationFormat,
  projectOrigin,
  readLayer,
  type Survey,
  sandboxSwitch,
  userOrigin,
} from "../shared/configuration/survey.ts";
import type { Origin } from "../shared/configuration/types.ts";
import { parsePathVariable } from "../shared/discovery/paths.ts";
import { systemFolder } from "../shared/hook-settings.ts";

const MANIFESTS = [".cursor-plugin/plugin.json", ...PLUGIN_MANIFESTS];

const isOff = (mode: string): boolean => mode === "unrestricted";

function read(survey: Survey): void {
  const { folder, files } = survey;
  const projects = survey.projects();
  const everywhere = (name: string, inProject = name): Origin[] => [
    userOrigin(folder, name),
    ...projects.map((project) => projectOrigin(project, `.cursor/${inProject}`)),
  ];
  const layers = everywhere("cli-config.json", "cli.json").map((origin) => readLayer(survey, origin));
  addBlanketRules(survey, layers, {
    anyCommand: /^Shell\(\*\*?\)$/,
    allow: ["permissions.allow"],
    stricter: ["permissions.deny"],
  });
  for (const layer of layers) {
    addModeSetting(survey, layer, { kind: "permission", setting: "approvalMode", isOff });
    addModeSetting(survey, layer, sandboxSwitch("sandbox.mode"));
  }
  for (const origin of everywhere("mcp.json")) addServerFile(survey, origin);
  for (const origin of [
    ...everywhere("hooks.json"),
    survey.managed(`${systemFolder(survey, "cursor", "Cursor")}/hooks.json`),
  ])
    addHooks(survey, origin, files.settings(origin.file).hooks);
  for (const root of [...userSkills(survey, ".agents"), ...projectSkills(projects, ".cursor", ".agents")])
    addSkills(survey, root);
  addPluginsUnder(survey, userOrigin(folder, "plugins/local"), 1, { manifests: MANIFESTS });
  addPluginsUnder(survey, userOrigin(folder, "plugins/cache"), 3, { manifests: MANIFESTS });
}

export const CURSOR_CONFIGURATION: ConfigurationFormat = {
  // The variable moves only the command line's folder.
  locate: ({ env, home }) => [join(home, ".cursor"), parsePathVariable(env.CURSOR_CONFIG_DIR, home) ?? []].flat(),
  marks: [".cursor", ".cursor/projects"],
  read,
  defaults: { permission: "allowlist", sandbox: "off" },
  isOff,
  readsSkills: true,
};
