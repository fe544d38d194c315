/** Reads Gemini CLI's settings and extensions. Qwen Code has the same files under its own names. */
import { dirname, join } from "node:path";
import { parseEnv } from "node:util";
import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import { type ActiveSettings, addActiveSettings } from "../shared/configuration/active-settings.ts";
import { addHooks } from "../shared/configuration/hooks.ts";
import { addPluginsUnder } from "../shared/configuration/plugins.ts";
import { addServers } from "../shared/configuration/servers.ts";
import { addSkills, projectSkills, userSkills } from "../shared/configuration/skills.ts";
import {
  addModeSetting,
  type Layer,
  type Project,
  projectOrigin,
  readLayer,
  type Survey,
  sandboxSwitch,
  userOrigin,
  valuesFor,
} from "../shared/configuration/survey.ts";
import type { HookDefinition, Origin } from "../shared/configuration/types.ts";
import { stringsOf } from "../shared/records/json.ts";
import { locateSettings, type SettingsFolders } from "./hook-locations.ts";

interface Dialect extends Omit<SettingsFolders, "user"> {
  modeSettings: string[];
  manifest: string;
  ignoresSharedFiles?: boolean;
  /** The projects that its own files list. */
  listed: string[];
}

const ACTIVE_SETTINGS: ActiveSettings = {
  commands: ["tools.discoveryCommand", "tools.callCommand", "mcp.serverCommand", "ui.statusLine"],
  environments: ["env"],
  endpoints: ["model.baseUrl", "security.auth.baseUrl", "modelProviders.*.*.baseUrl"],
};

export const isYolo = (mode: string): boolean => mode.toLowerCase() === "yolo";

/** The switches that apply to something of this origin. */
function readSwitches(survey: Survey, origin: Origin, layers: Layer[]) {
  const values = (setting: string): unknown[] => valuesFor(origin, layers, setting);
  const isListed = (setting: string, name: unknown): boolean => values(setting).flatMap(listOf).includes(name);
  const isFalse = (...settings: string[]): boolean => settings.some((setting) => values(setting).at(-1) === false);
  const toggled = survey.files.settings(join(survey.folder, "mcp-server-enablement.json"));
  const areHooksOff = isFalse("hooksConfig.enabled") || values("disableAllHooks").at(-1) === true;
  return {
    areHooksOff,
    isHookOff: ({ name, command }: HookDefinition) =>
      areHooksOff || [name, command].some((each) => isListed("hooksConfig.disabled", each)),
    isServerOff: (name: string) =>
      isFalse("admin.mcp.enabled") ||
      isListed("mcp.excluded", name) ||
      fieldsOf(toggled[name.toLowerCase()]).enabled === false ||
      (values("mcp.allowed").flatMap(listOf).length > 0 && !isListed("mcp.allowed", name)),
    isSkillOff: (name: string) =>
      isFalse("skills.enabled", "admin.skills.enabled") || isListed("skills.disabled", name),
  };
}

/** Rules switch an extension on or off by folder, and the last counts. It is off if that is a `!` for a whole tree. */
function isExtensionOff(enablement: Fields, name: string, { home, resolve }: Survey): boolean {
  const last = stringsOf(fieldsOf(enablement[name]).overrides).at(-1);
  return last?.startsWith("!") === true && ["/", home].includes(resolve(last.slice(1).replace(/\*$/, ""), "/"));
}

export function readSettingsLayers(survey: Survey, dialect: Dialect): { projects: Project[]; layers: Layer[] } {
  const { folder, files } = survey;
  const projects = survey.projects([
    ...dialect.listed,
    ...Object.keys(files.settings(join(folder, "trustedFolders.json"))),
  ]);
  const managed = locateSettings(survey, { ...dialect, user: folder }).filter(({ scope }) => scope === "managed");
  const [overrides, defaults] = managed.map(({ path }) => survey.managed(path));
  const layers = [
    defaults,
    userOrigin(folder, "settings.json"),
    ...projects.map((project) => projectOrigin(project, `${dialect.project}/settings.json`)),
    overrides,
  ].flatMap((origin) => (origin ? readLayer(survey, origin) : []));

  for (const layer of layers.filter(({ file }) => files.exists(file))) {
    const { isServerOff, isHookOff } = readSwitches(survey, layer, layers);
    for (const setting of dialect.modeSettings)
      addModeSetting(survey, layer, { kind: "permission", setting, isOff: isYolo });
    for (const setting of ["sandbox", "tools.sandbox", "tools.sandbox.enabled"])
      addModeSetting(survey, layer, sandboxSwitch(setting));
    addServers(survey, layer, layer.settings.mcpServers, isServerOff);
    addHooks(survey, layer, layer.settings.hooks, isHookOff);
    addActiveSettings(survey, layer, ACTIVE_SETTINGS);
  }
  for (const layer of layers.filter(({ scope }) => scope !== "managed")) {
    const file = join(dirname(layer.file), ".env");
    const settings = { env: parseEnv(files.text(file) ?? "") };
    addActiveSettings(survey, { ...layer, file, settings }, ACTIVE_SETTINGS);
  }
  for (const root of [...userSkills(survey, ".agents"), ...projectSkills(projects, dialect.project, ".agents")]) {
    if (files.exists(root.file)) addSkills(survey, root, { isOff: readSwitches(survey, root, layers).isSkillOff });
  }
  const extensions = userOrigin(folder, "extensions");
  const enablement = files.settings(join(extensions.file, "extension-enablement.json"));
  addPluginsUnder(survey, extensions, 1, {
    ...readSwitches(survey, extensions, layers),
    manifests: [dialect.manifest],
    ignoresSharedFiles: dialect.ignoresSharedFiles,
    isOff: (name) => isExtensionOff(enablement, name, survey),
    follow(path) {
      const { type, source } = files.settings(join(path, `.${dialect.manifest.replace(".json", "-install.json")}`));
      return type === "link" && typeof source === "string" ? survey.resolve(source) : path;
    },
  });
  return { projects, layers };
}
