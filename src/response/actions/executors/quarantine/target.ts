/** Which skill or plugin a target means, and whether it is ours to move. */
import { lstatSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readCursor } from "../../../../../db/mod.ts";
import { ProblemError } from "../../../../base/mod.ts";
import type { Config } from "../../../../base/settings/mod.ts";
import { findLoaded, type Loaded, type LoadPlaces, type Sighting, wasListed } from "../../../../runtimes/mod.ts";
import type { Surroundings } from "../../executor.ts";
import { refuse } from "../../refusal.ts";
import { absolutePath, isWithin, realPathOf } from "../files.ts";

const ID = /^pkg(?:ver)?:(skill|plugin):(.+?)(?:@[^@/]+)?$/i;
/** Folders that may be state folders. Cursors, which say so for certain, are stored under a hash of the path. */
const MENTIONED = `
  SELECT substr(name, instr(name, ' ') + 1) AS path FROM threads WHERE session_id IS NULL
  UNION SELECT substr(locator, 1, instr(locator, '/agents/') - 1) FROM events
    WHERE seq IN (SELECT (SELECT max(seq) FROM events WHERE thread_id = threads.id) FROM threads)`;
const INVENTORIED = "SELECT path FROM manifests WHERE format = 'openclaw' AND valid_to IS NULL";

export interface Target extends Omit<Loaded, "sighting"> {
  /** Of it and of all that is loaded from inside it. */
  sightings: Sighting[];
}

export async function findTarget(typed: string, around: Surroundings): Promise<Target> {
  const { config } = around;
  const [, ecosystem, name = typed] = ID.exec(typed) ?? [];
  const isPath = ecosystem === undefined && /^(?:[.~]|[^@]*\/)/.test(typed);
  const given = isPath ? pathOf(typed, config) : undefined;
  const trusts = (root: string): boolean => isNarrow(root, config);
  const places = await findLoaded(knownFolders(around, given), { ...config, trusts });
  const path = given ?? pathNamed(places, name, ecosystem?.toLowerCase());

  const real = realPathOf(path);
  if (real === undefined) throw new ProblemError("not_found", `Cannot quarantine ${path}: there is no such file`);
  const cannot = (reason: string): ProblemError => refuse(`Cannot quarantine ${path}: ${reason}`);
  if (lstatSync(path).isSymbolicLink()) throw cannot(`it is a link, to ${real}`);
  // The runtime's own way to it must be free of links, or a link could bring any folder within reach.
  const here = places.items.filter((loaded) => loaded.path === real);
  const own = here.find(({ configured }) => !configured);
  const item = own ?? here[0];
  // Naming a skill as a folder to load from must not shield it.
  if (places.roots.own.includes(real) || (!own && places.roots.configured.some((root) => realPathOf(root) === real))) {
    throw cannot("it is itself a folder that the runtime loads from. Name one skill or plugin in it");
  }
  if (!item) {
    const linked = places.items.some((loaded) => realPathOf(loaded.path) === real);
    throw cannot(
      linked
        ? "the runtime reaches it through a link that leads out of its skill and plugin folders"
        : "it is not a skill or plugin in the runtime's skill and plugin folders",
    );
  }
  const vital = [config.home, config.dataDir, config.dbPath, ...places.stateFolders];
  const held = vital.find((folder) => isWithin(realPathOf(folder) ?? folder, real));
  if (held) throw cannot(`it holds ${held}`);

  const within = places.items.filter((loaded) => isWithin(realPathOf(loaded.path) ?? "/", real));
  const { sighting: _, ...described } = item;
  return { ...described, sightings: within.map(({ sighting }) => sighting) };
}

function pathOf(typed: string, config: Config): string {
  if (typed.split("/").includes("..")) throw refuse(`Cannot quarantine ${typed}: give its path without ".."`);
  const path = absolutePath(typed, config);
  return basename(path) === "SKILL.md" ? dirname(path) : path;
}

function pathNamed({ items }: LoadPlaces, name: string, ecosystem: string | undefined): string {
  const ofKind = items.filter((item) => ecosystem === undefined || item.ecosystem === ecosystem);
  const exact = ofKind.filter((item) => item.name === name);
  const named = exact.length > 0 ? exact : ofKind.filter((item) => item.name.toLowerCase() === name.toLowerCase());
  const direct = named.filter(({ path }) => realPathOf(path) === path);
  const [path, ...others] = new Set((direct.length > 0 ? direct : named).map((item) => item.path));
  if (path === undefined) {
    throw new ProblemError("not_found", `No ${ecosystem ?? "skill or plugin"} is named "${name}". Give its folder`);
  }
  if (others.length > 0) throw refuse(`"${name}" is in several places. Name one: ${[path, ...others].join(", ")}`);
  return path;
}

/** An agent can write the configuration, so a folder named there counts only if it could be one for skills alone. */
function isNarrow(root: string, { home, dataDir }: Config): boolean {
  const real = realPathOf(root) ?? root;
  const [ownHome, data] = [realPathOf(home) ?? home, realPathOf(dataDir) ?? dataDir];
  const isSystem = /^\/(?:[^/]*|(?:home|Users|usr|var)\/[^/]*)$/.test(real);
  const isSettings = [".config", ".local", ".local/share", ".ssh"].some((name) => real === join(ownHome, name));
  return !(isSystem || isSettings || isWithin(ownHome, real) || isWithin(data, real) || isWithin(real, data));
}

/** The state folders that this store has scanned or inventoried. */
function knownFolders({ store }: Surroundings, target: string | undefined): string[] {
  const pathsOf = (sql: string): string[] =>
    store.sqlite
      .query<{ path: string }, []>(sql)
      .all()
      .map(({ path }) => path);
  const candidates = pathsOf(MENTIONED);
  for (let at = target ?? "/"; at !== "/"; at = dirname(at)) candidates.push(realPathOf(at) ?? at);
  const scanned = candidates.filter((path) => wasListed(path, (name) => readCursor(store, name)));
  // The user's own skills are listed like a state folder, but are none.
  return [...scanned, ...pathsOf(INVENTORIED)].filter((path) => !path.endsWith("/.agents/skills"));
}
