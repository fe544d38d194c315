/** What Claude Code's settings say that it can do. */
import { join } from "node:path";
import { type Fields, fieldsOf, isFields, listOf } from "../../base/mod.ts";
import { type ActiveSettings, addActiveSettings } from "../shared/configuration/active-settings.ts";
import { addBlanketRules } from "../shared/configuration/allow-rules.ts";
import { addHooks } from "../shared/configuration/hooks.ts";
import { findInMarketplace } from "../shared/configuration/marketplaces.ts";
import { addPlugin } from "../shared/configuration/plugins.ts";
import { addServerFile, addServers } from "../shared/configuration/servers.ts";
import { addCommands, addSkills } from "../shared/configuration/skills.ts";
import {
  addModeSetting,
  type ConfigurationFormat,
  type Layer,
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
import { stringOf } from "../shared/records/json.ts";

/** Other runtimes load its plugins too. */
export const PLUGIN_MANIFESTS = [".claude-plugin/plugin.json", "plugin.json"];

const ACTIVE_SETTINGS: ActiveSettings = {
  commands: ["statusLine", "subagentStatusLine", "fileSuggestion"],
  helpers: [
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "otelHeadersHelper",
    "proxyAuthHelper",
  ],
  environments: ["env"],
};

const isOff = (mode: string): boolean => mode === "bypassPermissions";

function readModes(survey: Survey, layers: Layer[]): void {
  for (const layer of layers) {
    const isForbidden =
      fieldsOf(layer.settings.permissions).defaultMode === "bypassPermissions" &&
      valuesFor(layer, layers, "permissions.disableBypassPermissionsMode").includes("disable");
    if (!isForbidden) addModeSetting(survey, layer, { kind: "permission", setting: "permissions.defaultMode", isOff });
    addModeSetting(survey, layer, sandboxSwitch("sandbox.enabled"));
  }
  const managed = layers.filter(({ scope }) => scope === "managed");
  const isManagedOnly = managed.some(({ settings }) => settings.allowManagedPermissionRulesOnly === true);
  // It ignores a bare `*` among the rules that allow.
  addBlanketRules(survey, isManagedOnly ? managed : layers, {
    anyCommand: /^Bash(?:\(\*\))?$/,
    allow: ["permissions.allow"],
    stricter: ["permissions.ask", "permissions.deny"],
  });
}

function areHooksOff(origin: Origin, layers: Layer[]): boolean {
  const managed = layers.filter(({ scope }) => scope === "managed");
  if (origin.scope === "managed") return valuesFor(origin, managed, "disableAllHooks").at(-1) === true;
  return [valuesFor(origin, layers, "disableAllHooks"), valuesFor(origin, managed, "allowManagedHooksOnly")].some(
    (values) => values.at(-1) === true,
  );
}

/** `lists` are the project's own lists of servers that are switched off. */
function serverSwitch(origin: Origin, layers: Layer[], ...lists: unknown[]): (name: string) => boolean {
  const denied = valuesFor(origin, layers, "deniedMcpServers").flatMap(listOf);
  const names = [...lists.flatMap(listOf), ...denied.map((entry) => fieldsOf(entry).serverName)];
  return (name) => names.includes(name);
}

/** A plugin is installed for a scope, and a layer of settings switches it on. */
function readPlugins(survey: Survey, layers: Layer[]): void {
  const { env, home, folder, files } = survey;
  const record = userOrigin(
    parsePathVariable(env.CLAUDE_CODE_PLUGIN_CACHE_DIR, home) ?? join(folder, "plugins"),
    "installed_plugins.json",
  );
  const installed = fieldsOf(files.settings(record.file).plugins);
  const switches = (origin: Origin, id: string) =>
    valuesFor(origin, layers, "enabledPlugins").flatMap((all) => fieldsOf(all)[id] ?? []);
  const marketplaces = files.settings(join(record.file, "../known_marketplaces.json"));

  function add(origin: Origin, id: string, { installPath, version, entryDeclarations }: Fields = {}): void {
    const { name, entry, livePath } = findInMarketplace(survey, id, marketplaces);
    const copy =
      typeof installPath === "string"
        ? survey.resolve(installPath)
        : files.list(join(record.file, "../cache", id.slice(name.length + 1), name)).at(-1);
    const [path, plugin] = [livePath ?? copy, { name, version: version === "unknown" ? undefined : stringOf(version) }];
    if (path === undefined) survey.add(origin, { kind: "plugin", ...plugin });
    else
      addPlugin(survey, origin, {
        ...plugin,
        path,
        manifests: PLUGIN_MANIFESTS,
        entry: !livePath && isFields(entryDeclarations) ? entryDeclarations : entry,
        areHooksOff: areHooksOff(origin, layers),
      });
  }

  for (const [id, installations] of Object.entries(installed)) {
    for (const installation of [installations].flat().filter(isFields)) {
      const [project, scope] = [stringOf(installation.projectPath), installation.scope];
      const where: Origin = { ...record, project, scope: project ? "project" : scope === "managed" ? scope : "user" };
      const isOnInProject = !project && layers.some((layer) => layer.project && switches(layer, id).at(-1) === true);
      add({ ...where, enabled: isOnInProject || switches(where, id).at(-1) !== false }, id, installation);
    }
  }
  for (const layer of layers) {
    for (const [id, value] of Object.entries(fieldsOf(layer.settings.enabledPlugins)))
      if (!Object.hasOwn(installed, id)) add({ ...layer, enabled: value !== false }, id);
  }
}

function read(survey: Survey): void {
  const { env, home, folder, files } = survey;
  const isMoved =
    folder !== join(home, ".claude") || (env.CLAUDE_CONFIG_DIR && files.exists(join(folder, ".claude.json")));
  const state = readLayer(survey, userOrigin(isMoved ? folder : home, ".claude.json"));
  const listed = fieldsOf(state.settings.projects);
  const projects = survey.projects(Object.keys(listed));
  const managed = (name: string): Origin =>
    survey.managed(join(systemFolder(survey, "claude-code", "ClaudeCode"), name));
  const layers = [
    userOrigin(folder, "settings.json"),
    ...projects.flatMap((project) =>
      ["settings.json", "settings.local.json"].map((name) => projectOrigin(project, `.claude/${name}`)),
    ),
    managed("managed-settings.json"),
    ...files.list(managed("managed-settings.d").file, /\.json$/).map((file) => ({ ...managed(""), file })),
  ].map((origin) => readLayer(survey, origin));

  readModes(survey, layers);
  for (const layer of [state, ...layers]) addActiveSettings(survey, layer, ACTIVE_SETTINGS);
  for (const layer of layers) addHooks(survey, layer, layer.settings.hooks, () => areHooksOff(layer, layers));

  addServers(survey, state, state.settings.mcpServers, serverSwitch(state, layers));
  // These are kept in the home, so they are listed even if the project's folder is gone.
  for (const [project, own] of Object.entries(listed)) {
    const origin: Origin = { ...state, scope: "project", project };
    addServers(
      survey,
      origin,
      fieldsOf(own).mcpServers,
      serverSwitch(origin, layers, fieldsOf(own).disabledMcpServers),
    );
  }
  for (const project of projects) {
    const origin = projectOrigin(project, ".mcp.json");
    const { disabledMcpServers, disabledMcpjsonServers } = fieldsOf(listed[project.name]);
    const refused = valuesFor(origin, layers, "disabledMcpjsonServers");
    addServerFile(survey, origin, serverSwitch(origin, layers, disabledMcpServers, disabledMcpjsonServers, ...refused));
  }
  addServerFile(survey, managed("managed-mcp.json"));

  for (const origin of [
    userOrigin(folder),
    ...projects.map((project) => projectOrigin(project, ".claude")),
    managed(".claude"),
  ]) {
    const overrides = valuesFor(origin, layers, "skillOverrides").map(fieldsOf);
    const options = { isOff: (name: string) => overrides.findLast((all) => name in all)?.[name] === "off" };
    addSkills(survey, { ...origin, file: join(origin.file, "skills") }, options);
    addCommands(survey, { ...origin, file: join(origin.file, "commands") }, options);
  }
  readPlugins(survey, layers);
}

export const CLAUDE_CODE_CONFIGURATION: ConfigurationFormat = {
  locate: ({ env, home }) => [parsePathVariable(env.CLAUDE_CONFIG_DIR, home) ?? join(home, ".claude")],
  marks: [".claude", ".claude/projects", ".claude.json"],
  read,
  defaults: { permission: "default", sandbox: "off" },
  isOff,
};
