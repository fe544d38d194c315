/** Lists the skills and plugins that the runtime would load, other than those that it ships with. */
import { realpathSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { type Fields, fieldsOf } from "../../../base/mod.ts";
import type { Skip } from "../../../contracts/mod.ts";
import { listFolder } from "../../shared/discovery/paths.ts";
import { firstString, stringOf } from "../../shared/records/json.ts";
import { isPresent } from "../../shared/stream/presence.ts";
import { describeReadError } from "../../shared/stream/read-errors.ts";
import { configuredAgents, type OpenClawConfig } from "../state/config.ts";
import { readOptionalDocument } from "../state/document.ts";
import { STATE_DATABASE, type StateFolder } from "../state/folder.ts";
import { fingerprintIfOwnPlugin } from "./own-plugin.ts";

export const MANIFESTS = ["openclaw.plugin.json", "clawdbot.plugin.json"];
const HUBS = [".clawhub", ".clawdhub"];
const DEFAULT_HUB = /^https:\/\/(?:www\.)?clawd?hub\.(?:ai|com)\/?$/;
const MODULE = /\.[cm]?[jt]s$/;
export const BUNDLED = /\/node_modules\/(?:openclaw|clawdbot)\/(?:dist[^/]*\/)?(?:extensions|skills)\//;

export interface InstalledExtension {
  ecosystem: "skill" | "plugin";
  name: string;
  /**
   * A skill is identified by its folder, because one in another folder can take over its name. A plugin is identified
   * by its ID.
   */
  id: string;
  locator: string;
  /** Set for a plugin that has our own plugin's name, which must be identified by its files as well. */
  fingerprint?: string;
  /** Set for a plugin that is listed from its install record: the path that the record gives, or "" if none. */
  recordedAt?: string;
  /** Reads its version and origin on demand, since a scan needs them only for what is new. */
  provenance(): Promise<Provenance>;
}

interface Provenance {
  version?: string;
  origin?: string;
}

export interface ExtensionListing {
  items: InstalledExtension[];
  /** The folders that could not be listed. */
  skipped: Skip[];
}

/** The folders that the runtime loads from. */
export interface LoadRoots {
  skills: string[];
  plugins: string[];
}

export async function listInstalled(
  folder: StateFolder,
  config: OpenClawConfig,
  records: Fields,
): Promise<ExtensionListing> {
  const skipped: Skip[] = [];
  const items = [
    ...(await installedUnder(findLoadRoots(folder, config, skipped), skipped)),
    // These come last, so that a plugin which is also on disk is described by its install record.
    ...recordedPlugins(fieldsOf(fieldsOf(config.fields.plugins).installs), config.path),
    ...recordedPlugins(records, join(folder.path, STATE_DATABASE)),
  ];
  return { items, skipped };
}

export function findLoadRoots(
  folder: StateFolder,
  config: OpenClawConfig,
  skipped: Skip[] = [],
): LoadRoots & { workspaces: string[] } {
  const list = lister(skipped);
  const { agents, skills, plugins } = config.fields;
  const configured = [fieldsOf(fieldsOf(agents).defaults), ...Object.values(configuredAgents(config))];
  const workspaces = [
    ...list(folder.path).filter((path) => /^workspace(?:-|$)/.test(basename(path))),
    ...config.paths([...configured.map(({ workspace }) => workspace), folder.env.OPENCLAW_WORKSPACE_DIR]),
  ];
  const skillRoots = [
    ...workspaces.flatMap((workspace) => [join(workspace, "skills"), join(workspace, ".agents/skills")]),
    ...["skills", "plugin-skills"].map((name) => join(folder.path, name)),
    ...list(join(folder.path, "agents")).map((agent) => join(agent, "agent/workshop-skills")),
    ...config.paths(fieldsOf(fieldsOf(skills).load).extraDirs),
  ];
  const pluginRoots = [
    join(folder.path, "extensions"),
    ...workspaces.map((workspace) => join(workspace, ".openclaw/extensions")),
    ...config.paths(fieldsOf(fieldsOf(plugins).load).paths),
  ];
  return { skills: [...new Set(skillRoots)], plugins: [...new Set(pluginRoots)], workspaces };
}

export async function installedUnder(
  { skills, plugins }: LoadRoots,
  skipped: Skip[] = [],
): Promise<InstalledExtension[]> {
  const list = lister(skipped);
  const found = plugins.flatMap((root) => (isPlugin(root) ? [root] : list(root).filter(isPlugin)));
  return [...skills.flatMap((root) => skillsUnder(root, list)), ...(await Promise.all(found.map(pluginAt)))];
}

/** Lists a folder of skills that does not belong to any one state folder. */
export function listSkills(root: string): ExtensionListing {
  const skipped: Skip[] = [];
  return { items: skillsUnder(root, lister(skipped)), skipped };
}

type List = (folder: string) => string[];

function lister(skipped: Skip[]): List {
  return (folder) => {
    try {
      return listFolder(folder);
    } catch (error) {
      skipped.push({ locator: folder, reason: describeReadError(error) });
      return [];
    }
  };
}

/** Skills may be grouped in folders. */
function skillsUnder(path: string, list: List, depth = 0): InstalledExtension[] {
  const locator = join(path, "SKILL.md");
  const isSkill = isPresent(locator);
  // A stray SKILL.md in the root must not hide the skills beside it.
  const inner = depth < 3 && (depth === 0 || !isSkill) ? list(path) : [];
  const below = inner.flatMap((child) =>
    basename(child) === "node_modules" ? [] : skillsUnder(child, list, depth + 1),
  );
  if (!isSkill || BUNDLED.test(realpathSync(locator))) return below;
  const provenance = (): Promise<Provenance> => skillProvenance(path);
  return [{ ecosystem: "skill", name: basename(path), id: realpathSync(path), locator, provenance }, ...below];
}

async function skillProvenance(path: string): Promise<Provenance> {
  for (const hub of HUBS) {
    const origin = await readOptionalDocument(join(path, hub, "origin.json"));
    const lock = await readOptionalDocument(join(dirname(dirname(path)), hub, "lock.json"));
    const version = stringOf(origin?.installedVersion ?? fieldsOf(fieldsOf(lock?.skills)[basename(path)]).version);
    const registry = stringOf(origin?.registry);
    if (origin || version) return { version, origin: registry && !DEFAULT_HUB.test(registry) ? registry : "ClawHub" };
  }
  return { origin: stringOf((await readOptionalDocument(join(path, ".openclaw/source-origin.json")))?.spec) };
}

export function isPlugin(path: string): boolean {
  const marks = [...MANIFESTS, "package.json", "index.js", "index.ts"];
  return MODULE.test(path) ? isPresent(path) : marks.some((name) => isPresent(join(path, name)));
}

async function pluginAt(path: string): Promise<InstalledExtension> {
  const manifest = (await Promise.all(MANIFESTS.map((name) => readOptionalDocument(join(path, name))))).find(Boolean);
  const name = stringOf(manifest?.id) ?? basename(path, MODULE.test(path) ? extname(path) : "");
  const provenance = async (): Promise<Provenance> => ({
    version: stringOf(manifest?.version ?? (await readOptionalDocument(join(path, "package.json")))?.version),
  });
  return {
    ecosystem: "plugin",
    name,
    id: name,
    locator: path,
    fingerprint: fingerprintIfOwnPlugin(name, path),
    provenance,
  };
}

function recordedPlugins(records: Fields, locator: string): InstalledExtension[] {
  return Object.entries(records).map(([name, value]) => {
    const record = fieldsOf(value);
    const version = firstString(record, ["version", "resolvedVersion"]);
    const origin = firstString(record, ["spec", "sourcePath", "source"]);
    const recordedAt = stringOf(record.installPath) ?? "";
    const fingerprint = fingerprintIfOwnPlugin(name, recordedAt);
    const provenance = async (): Promise<Provenance> => ({ version, origin });
    return { ecosystem: "plugin", name, id: name, locator, fingerprint, recordedAt, provenance };
  });
}
