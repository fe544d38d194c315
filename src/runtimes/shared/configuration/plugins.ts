/** Reads a plugin's folder, in the layout that most runtimes share. */
import { basename, join, resolve } from "node:path";
import { type Fields, fieldsOf, isFields } from "../../../base/mod.ts";
import { stringOf, stringsOf } from "../records/json.ts";
import { addHooks } from "./hooks.ts";
import { redactDefinition } from "./redact.ts";
import { addServerFile, addServers } from "./servers.ts";
import { addCommands, addSkills } from "./skills.ts";
import type { Survey } from "./survey.ts";
import type { Origin } from "./types.ts";

export const MODULE = /\.[cm]?[jt]s$/;

export interface PluginFolder {
  path: string;
  /** Defaults to the manifest's, and then to the folder's. */
  name?: string;
  version?: string;
  /** The first that exists counts. */
  manifests: string[];
  /** What its marketplace declares for it, in a manifest's form. */
  entry?: Fields;
  /** The runtime loads no file of servers and no Markdown commands, which the folder may hold for others. */
  ignoresSharedFiles?: boolean;
  /** For switches that stand in the runtime's settings. */
  isOff?(name: string): boolean;
  isServerOff?(name: string): boolean;
  isSkillOff?(name: string): boolean;
  areHooksOff?: boolean;
}

/** Adds the plugin, with the servers, hooks and skills that it brings. `origin` is where it is installed or enabled. */
export function addPlugin(survey: Survey, origin: Origin, plugin: PluginFolder): void {
  const { files } = survey;
  const { path, manifests } = plugin;
  const file = manifests.map((name) => join(path, name)).find((found) => files.exists(found));
  const manifest: Fields = file ? files.settings(file) : {};
  const name = plugin.name ?? stringOf(manifest.name) ?? basename(path);
  const version = stringOf(manifest.version) ?? plugin.version;
  const enabled = origin.enabled && !plugin.isOff?.(name);
  survey.add({ ...origin, enabled }, { kind: "plugin", name, version, path });

  const from = (inner = ""): Origin => ({ ...origin, enabled, plugin: name, file: resolve(path, inner) });
  const declared = (field: string): unknown[] => [manifest[field], plugin.entry?.[field]].flat();
  const named = (field: string, ...defaults: string[]): Origin[] =>
    [...defaults, ...stringsOf(declared(field))].map((inner) => from(inner));
  const shared = (field: string, ...defaults: string[]) => (plugin.ignoresSharedFiles ? [] : named(field, ...defaults));
  const inline = (field: string): Fields[] => declared(field).filter(isFields);
  for (const servers of inline("mcpServers"))
    addServers(survey, from(file ?? origin.file), servers, plugin.isServerOff);
  for (const found of shared("mcpServers", ".mcp.json", "mcp.json")) addServerFile(survey, found, plugin.isServerOff);
  const isHookOff = (): boolean => plugin.areHooksOff === true;
  for (const hooks of inline("hooks")) addHooks(survey, from(file ?? origin.file), hooks.hooks ?? hooks, isHookOff);
  for (const found of named("hooks", "hooks/hooks.json", "hooks.json")) {
    const settings = files.settings(found.file);
    addHooks(survey, found, fieldsOf(settings.hooks ?? settings), isHookOff);
  }
  for (const found of named("skills", "skills")) addSkills(survey, found, { isOff: plugin.isSkillOff });
  for (const found of shared("commands", "commands")) addCommands(survey, found, { isOff: plugin.isSkillOff });
}

interface FolderOptions extends Omit<PluginFolder, "path"> {
  /** Where a plugin's files are, if its folder only points to them. */
  follow?(path: string): string;
}

/** Adds the plugins that lie `depth` folders below `origin.file`. */
export function addPluginsUnder(survey: Survey, origin: Origin, depth: number, options: FolderOptions): void {
  for (const path of survey.files.list(origin.file).filter((found) => survey.files.isFolder(found))) {
    if (depth > 1) addPluginsUnder(survey, { ...origin, file: path }, depth - 1, options);
    else addPlugin(survey, { ...origin, file: path }, { ...options, path: options.follow?.(path) ?? path });
  }
}

/** Adds a plugin that is a module which the runtime loads, or a folder with one. */
export function addModule(survey: Survey, origin: Origin, path: string): void {
  const version = MODULE.test(path) ? undefined : stringOf(survey.files.settings(join(path, "package.json")).version);
  survey.files.exists(path);
  survey.add(origin, { kind: "plugin", name: basename(path).replace(MODULE, ""), version, path });
}

/** Adds a plugin that the runtime fetches from npm. `spec` is `name`, `name@version` or a URL, which may hold a password. */
export function addNpmPlugin(survey: Survey, origin: Origin, spec: string): string {
  const [, name = redactDefinition(spec), version] = /^(@?[^@:]+)@(.+)$/.exec(spec) ?? [];
  survey.add(origin, { kind: "plugin", name, version: version && redactDefinition(version), npm: spec });
  return name;
}
