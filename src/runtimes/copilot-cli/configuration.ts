/** What Copilot CLI's settings say that it can do. */
import { join } from "node:path";
import { fieldsOf, listOf } from "../../base/mod.ts";
import { PLUGIN_MANIFESTS } from "../claude-code/configuration.ts";
import { addActiveSettings } from "../shared/configuration/active-settings.ts";
import { addHooks } from "../shared/configuration/hooks.ts";
import { findInMarketplace } from "../shared/configuration/marketplaces.ts";
import { addPlugin, addPluginsUnder } from "../shared/configuration/plugins.ts";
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
  valuesFor,
} from "../shared/configuration/survey.ts";
import type { Origin } from "../shared/configuration/types.ts";
import { parsePathVariable } from "../shared/discovery/paths.ts";
import { systemFolder } from "../shared/hook-settings.ts";
import { stringsOf } from "../shared/records/json.ts";

const MANIFESTS = [".plugin/plugin.json", ".github/plugin/plugin.json", ...PLUGIN_MANIFESTS];
const PROJECT_SETTINGS = ["settings.json", "settings.local.json"];

const isOff = (mode: string): boolean => mode === "allow-all";

function read(survey: Survey): void {
  const { env, folder, files } = survey;
  const state = readLayer(survey, userOrigin(folder, "config.json"));
  const projects = survey.projects(stringsOf(state.settings.trustedFolders ?? state.settings.trusted_folders));
  const inProjects = (...names: string[]): Origin[] =>
    projects.flatMap((project) => names.map((name) => projectOrigin(project, name)));
  const others = [
    userOrigin(folder, "settings.json"),
    ...inProjects(...PROJECT_SETTINGS.map((name) => `.github/copilot/${name}`)),
    survey.managed(`${systemFolder(survey, "github-copilot", "GitHubCopilot")}/managed-settings.json`),
  ];
  const layers = [state, ...others.map((origin) => readLayer(survey, origin))];
  const listedIn = (origin: Origin, setting: string) => (name: string) =>
    valuesFor(origin, layers, setting).flatMap(listOf).includes(name);
  const areHooksOff = (origin: Origin): boolean =>
    origin.scope !== "managed" && valuesFor(origin, layers, "disableAllHooks").at(-1) === true;

  for (const layer of layers) {
    addModeSetting(survey, layer, { kind: "permission", setting: "defaultPermissionMode", isOff });
    addModeSetting(survey, layer, sandboxSwitch("sandbox.enabled"));
    addActiveSettings(survey, layer, { commands: ["statusLine"] });
  }
  if (survey.isInstalled && /^(?:true|1)$/i.test(env.COPILOT_ALLOW_ALL ?? ""))
    survey.addMode(userOrigin(folder), {
      kind: "permission",
      setting: "COPILOT_ALLOW_ALL",
      value: "allow-all",
      off: true,
    });

  const hookFolders = [
    userOrigin(folder, "hooks"),
    ...inProjects(".github/hooks"),
    survey.managed("/etc/github-copilot/policy.d"),
  ];
  const hookFiles = [
    ...hookFolders.flatMap((origin) => files.list(origin.file, /\.json$/).map((file) => ({ ...origin, file }))),
    // It also runs the hooks that a project has for Claude Code.
    ...inProjects(...PROJECT_SETTINGS.map((name) => `.claude/${name}`)),
  ];
  for (const layer of [...layers, ...hookFiles.map((origin) => readLayer(survey, origin))])
    addHooks(
      survey,
      layer,
      layer.settings.hooks,
      () => areHooksOff(layer) || (layer.settings.disableAllHooks === true && layer.scope !== "managed"),
    );

  for (const origin of [userOrigin(folder, "mcp-config.json"), ...inProjects(".mcp.json", ".github/mcp.json")])
    addServerFile(survey, origin, listedIn(origin, "disabledMcpServers"));

  const named = stringsOf(valuesFor(state, layers, "skillDirectories").flat()).map((path) =>
    userOrigin(survey.resolve(path)),
  );
  for (const root of [
    ...userSkills(survey, ".agents"),
    ...named,
    ...projectSkills(projects, ".github", ".agents", ".claude"),
  ])
    addSkills(survey, root, { isOff: listedIn(root, "disabledSkills") });

  const switchedOff = [
    ...listOf(state.settings.installedPlugins ?? state.settings.installed_plugins)
      .map(fieldsOf)
      .map(({ name, enabled }) => [name, enabled]),
    ...valuesFor(state, layers, "enabledPlugins").flatMap((all) => Object.entries(fieldsOf(all))),
  ].flatMap(([id, enabled]) => (enabled === false && typeof id === "string" ? id.split("@", 1) : []));
  const pluginOptions = (origin: Origin) => ({
    manifests: MANIFESTS,
    isServerOff: listedIn(origin, "disabledMcpServers"),
    isSkillOff: listedIn(origin, "disabledSkills"),
    areHooksOff: areHooksOff(origin),
  });
  addPluginsUnder(survey, userOrigin(folder, "installed-plugins"), 2, {
    ...pluginOptions(state),
    isOff: (name) => switchedOff.includes(name),
  });
  for (const layer of layers) {
    const marketplaces = Object.assign({}, ...valuesFor(layer, layers, "extraKnownMarketplaces").map(fieldsOf));
    for (const [id, value] of Object.entries(fieldsOf(layer.settings.enabledPlugins))) {
      const { name, entry, livePath: path } = findInMarketplace(survey, id, marketplaces);
      if (path)
        addPlugin(survey, { ...layer, enabled: value !== false }, { ...pluginOptions(layer), name, entry, path });
    }
  }
}

export const COPILOT_CLI_CONFIGURATION: ConfigurationFormat = {
  locate: ({ env, home }) => [parsePathVariable(env.COPILOT_HOME, home) ?? join(home, ".copilot")],
  marks: [".copilot", ".copilot/session-state"],
  read,
  defaults: { permission: "manual", sandbox: "off" },
  isOff,
  joinsToolNames: true,
};
