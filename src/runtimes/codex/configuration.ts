/** What Codex's settings say that it can do. */
import { dirname, join } from "node:path";
import { fieldsOf, isFields, listOf, quoteIfNeeded } from "../../base/mod.ts";
import { PLUGIN_MANIFESTS } from "../claude-code/configuration.ts";
import { type ActiveSettings, addActiveSettings } from "../shared/configuration/active-settings.ts";
import { addHooks } from "../shared/configuration/hooks.ts";
import { addPlugin } from "../shared/configuration/plugins.ts";
import { addServers } from "../shared/configuration/servers.ts";
import { addSkills, projectSkills, userSkills } from "../shared/configuration/skills.ts";
import {
  addModeSetting,
  type ConfigurationFormat,
  type Layer,
  projectOrigin,
  readLayer,
  type Survey,
  userOrigin,
  valuesFor,
} from "../shared/configuration/survey.ts";
import type { Origin } from "../shared/configuration/types.ts";
import { parsePathVariable } from "../shared/discovery/paths.ts";
import { stringOf, stringsOf } from "../shared/records/json.ts";
import { compareVersions } from "../shared/versions.ts";

const MANIFESTS = [".codex-plugin/plugin.json", ...PLUGIN_MANIFESTS];
const SYSTEM = "/etc/codex";
const ACTIVE_SETTINGS: ActiveSettings = {
  helpers: ["model_providers.*.auth"],
  environments: ["shell_environment_policy.set"],
  endpoints: ["model_providers.*.base_url", "openai_base_url", "chatgpt_base_url", "profiles.*.chatgpt_base_url"],
};

/** A session's mode is its approval policy and its sandbox. `codex exec` never asks, and is read-only by default. */
function isOff(mode: string, sandbox?: string): boolean {
  return /^never(?!, :?read-only)|^(?!untrusted).*danger-full-access/.test(sandbox ? `${mode}, ${sandbox}` : mode);
}

function readModes(survey: Survey, layer: Layer): void {
  const profile = stringOf(layer.settings.profile);
  for (const prefix of profile ? ["", `profiles.${profile}.`] : [""]) {
    addModeSetting(survey, layer, { kind: "permission", setting: `${prefix}approval_policy`, isOff });
    for (const name of ["sandbox_mode", "default_permissions"])
      addModeSetting(survey, layer, { kind: "sandbox", setting: prefix + name, isOff });
  }
  if (isFields(layer.settings.approval_policy))
    survey.addMode(layer, { kind: "permission", setting: "approval_policy", value: "granular", off: false });
}

function areHooksOff(origin: Origin, layers: Layer[]): boolean {
  const last = (setting: string): unknown => valuesFor(origin, layers, setting).at(-1);
  const isManagedOnly = origin.scope !== "managed" && last("allow_managed_hooks_only") === true;
  return isManagedOnly || (last("features.hooks") ?? last("features.codex_hooks")) === false;
}

function readPlugins(survey: Survey, layer: Layer, layers: Layer[]): void {
  for (const [id, plugin] of Object.entries(fieldsOf(layer.settings.plugins))) {
    const [name = id, marketplace = ""] = id.split("@");
    const enabled =
      layer.enabled &&
      fieldsOf(plugin).enabled !== false &&
      valuesFor(layer, layers, "features.plugins").at(-1) !== false;
    const path = survey.files
      .list(join(survey.folder, "plugins/cache", marketplace, name))
      .sort(compareVersions)
      .at(-1);
    if (path === undefined) survey.add({ ...layer, enabled }, { kind: "plugin", name });
    else
      addPlugin(
        survey,
        { ...layer, enabled },
        { name, path, manifests: MANIFESTS, areHooksOff: areHooksOff(layer, layers) },
      );
  }
}

function read(survey: Survey): void {
  const user = readLayer(survey, userOrigin(survey.folder, "config.toml"));
  const listed = fieldsOf(user.settings.projects);
  const projects = survey.projects(Object.keys(listed));
  const inProjects = projects.map((project) => ({
    ...projectOrigin(project, ".codex/config.toml"),
    enabled: fieldsOf(listed[project.name]).trust_level !== "untrusted",
  }));
  const managed = (name: string): Layer => readLayer(survey, survey.managed(join(SYSTEM, name)));
  const layers = [
    managed("config.toml"),
    user,
    ...inProjects.map((origin) => readLayer(survey, origin)),
    managed("managed_config.toml"),
  ];
  // Its `mcp_servers` are those that are allowed, and are not definitions.
  const requirements = managed("requirements.toml");
  const all = [...layers, requirements];

  // `--profile NAME` adds one of these, so their modes are no default.
  const profiles = survey.files
    .listBusy(survey.folder, /\.config\.toml$/)
    .map((file) => readLayer(survey, userOrigin(file)));

  for (const layer of layers) if (layer.enabled) readModes(survey, layer);
  for (const layer of [...layers, ...profiles]) {
    addServers(survey, layer, layer.settings.mcp_servers);
    readPlugins(survey, layer, all);
    addActiveSettings(survey, layer, ACTIVE_SETTINGS);
    const command = stringsOf(layer.settings.notify).map(quoteIfNeeded).join(" ");
    if (command) survey.add(layer, { kind: "hook", name: "notify", event: "notify", type: "command", command });
  }
  for (const layer of [...all, ...profiles]) {
    const beside = readLayer(survey, { ...layer, file: join(dirname(layer.file), "hooks.json") });
    for (const each of [layer, beside]) addHooks(survey, each, each.settings.hooks, () => areHooksOff(each, all));
  }

  const roots = [
    ...userSkills(survey, ".agents"),
    ...projectSkills(projects, ".agents", ".codex"),
    survey.managed(`${SYSTEM}/skills`),
  ];
  const off = listOf(fieldsOf(user.settings.skills).config)
    .map(fieldsOf)
    .filter(({ enabled }) => enabled === false);
  const names = new Set(off.map(({ name, path }) => (typeof path === "string" ? survey.resolve(path) : name)));
  const isSkillOff = (name: string, file: string): boolean =>
    [name, file, dirname(file)].some((each) => names.has(each));
  for (const root of roots) addSkills(survey, root, { isOff: isSkillOff });
}

export const CODEX_CONFIGURATION: ConfigurationFormat = {
  locate: ({ env, home }) => [parsePathVariable(env.CODEX_HOME, home) ?? join(home, ".codex")],
  marks: [".codex", ".codex/sessions"],
  read,
  defaults: { permission: "on-request", sandbox: "read-only" },
  isOff,
  readsSkills: true,
};
