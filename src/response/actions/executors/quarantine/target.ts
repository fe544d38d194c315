/** Finds the skill or plugin that a target names, and checks that it is safe to move. */

import { lstatSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isWithin } from "../../../../base/files/mod.ts";
import { ProblemError } from "../../../../base/mod.ts";
import type { Config } from "../../../../base/settings/mod.ts";
import {
  type ExtensionKey,
  type ExtensionPaths,
  findLoadedExtensions,
  type LoadedExtension,
} from "../../../../runtimes/mod.ts";
import { invalidRequest } from "../../errors.ts";
import type { ExecutorContext } from "../../executor.ts";
import { absolutePath, tryRealPath } from "../files.ts";
import { knownStateFolders } from "./state-folders.ts";

const EXTENSION_ID = /^pkg(?:ver)?:(skill|plugin):(.+?)(?:@[^@/]+)?$/i;

export interface Target extends Omit<LoadedExtension, "extensionKey"> {
  /** The scan's records of it, and of everything that is loaded from inside it. */
  sightings: ExtensionKey[];
}

export async function findTarget(typed: string, context: ExecutorContext): Promise<Target> {
  const { config } = context;
  const [, ecosystem, name = typed] = EXTENSION_ID.exec(typed) ?? [];
  const isPath = ecosystem === undefined && /^(?:[.~]|[^@]*\/)/.test(typed);
  const given = isPath ? parsePath(typed, config) : undefined;
  const trusts = (root: string): boolean => isPlausibleExtensionFolder(root, config);
  const extensions = await findLoadedExtensions(knownStateFolders(context.store, given), { ...config, trusts });
  const path = given ?? findPathByName(extensions, name, ecosystem?.toLowerCase());

  const real = tryRealPath(path);
  if (real === undefined) throw new ProblemError("not_found", `Cannot quarantine ${path}: there is no such file`);
  const cannot = (reason: string): ProblemError => invalidRequest(`Cannot quarantine ${path}: ${reason}`);
  if (lstatSync(path).isSymbolicLink()) throw cannot(`it is a link, to ${real}`);
  // The path by which the runtime loads it must have no symbolic link, or a link could make any folder a target.
  const here = extensions.items.filter((loaded) => loaded.path === real);
  const own = here.find(({ configured }) => !configured);
  const item = own ?? here[0];
  // A skill in the runtime's own folders stays a valid target even if the
  // configuration names it as a folder to load from.
  if (
    extensions.roots.own.includes(real) ||
    (!own && extensions.roots.configured.some((root) => tryRealPath(root) === real))
  ) {
    throw cannot("it is itself a folder that the runtime loads from. Name one skill or plugin in it");
  }
  if (!item) {
    const linked = extensions.items.some((loaded) => tryRealPath(loaded.path) === real);
    throw cannot(
      linked
        ? "the runtime reaches it through a link that leads out of its skill and plugin folders"
        : "it is not a skill or plugin in the runtime's skill and plugin folders",
    );
  }
  const protectedPaths = [config.home, config.dataDir, config.dbPath, ...extensions.stateFolders];
  const contained = protectedPaths.find((folder) => isWithin(tryRealPath(folder) ?? folder, real));
  if (contained) throw cannot(`it holds ${contained}`);

  const within = extensions.items.filter((loaded) => isWithin(tryRealPath(loaded.path) ?? "/", real));
  const { extensionKey: _, ...described } = item;
  return { ...described, sightings: within.map(({ extensionKey }) => extensionKey) };
}

function parsePath(typed: string, config: Config): string {
  if (typed.split("/").includes("..")) throw invalidRequest(`Cannot quarantine ${typed}: give its path without ".."`);
  const path = absolutePath(typed, config);
  return basename(path) === "SKILL.md" ? dirname(path) : path;
}

function findPathByName({ items }: ExtensionPaths, name: string, ecosystem: string | undefined): string {
  const ofKind = items.filter((item) => ecosystem === undefined || item.ecosystem === ecosystem);
  const exact = ofKind.filter((item) => item.name === name);
  const named = exact.length > 0 ? exact : ofKind.filter((item) => item.name.toLowerCase() === name.toLowerCase());
  const direct = named.filter(({ path }) => tryRealPath(path) === path);
  const [path, ...others] = new Set((direct.length > 0 ? direct : named).map((item) => item.path));
  if (path === undefined) {
    throw new ProblemError("not_found", `No ${ecosystem ?? "skill or plugin"} is named "${name}". Give its folder`);
  }
  if (others.length > 0)
    throw invalidRequest(`"${name}" is in several places. Name one: ${[path, ...others].join(", ")}`);
  return path;
}

/**
 * An agent can write the configuration, so a folder named there is ignored if it is a system, home, settings or data
 * folder.
 */
function isPlausibleExtensionFolder(root: string, { home, dataDir }: Config): boolean {
  const real = tryRealPath(root) ?? root;
  const [ownHome, data] = [tryRealPath(home) ?? home, tryRealPath(dataDir) ?? dataDir];
  const isSystem = /^\/(?:[^/]*|(?:home|Users|usr|var)\/[^/]*)$/.test(real);
  const isSettings = [".config", ".local", ".local/share", ".ssh"].some((name) => real === join(ownHome, name));
  return !(isSystem || isSettings || isWithin(ownHome, real) || isWithin(data, real) || isWithin(real, data));
}
