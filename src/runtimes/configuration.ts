/** Reads what every runtime is configured with. It starts nothing, and no bad file makes it throw. */
import { isAbsolute, join, relative, resolve } from "node:path";
import { CONFIGURATION_FORMATS } from "./configuration-formats.ts";
import { OPENCLAW } from "./openclaw/runtime-name.ts";
import { hasStateFiles } from "./openclaw/state/folder.ts";
import type { Account } from "./reader.ts";
import { SettingsFiles } from "./shared/configuration/files.ts";
import { findPlaces, placesOf, type SettingsPlace } from "./shared/configuration/places.ts";
import { inHome, withRepository } from "./shared/configuration/projects.ts";
import type { ConfigurationFormat, Project, Survey } from "./shared/configuration/survey.ts";
import type { AgentConfiguration, ConfiguredMode, Origin } from "./shared/configuration/types.ts";
import { listAccounts } from "./shared/discovery/accounts.ts";
import { realPathOrResolved } from "./shared/discovery/paths.ts";
import { stringsOf } from "./shared/records/json.ts";
import { isPresent } from "./shared/stream/presence.ts";
import { compareVersions } from "./shared/versions.ts";

const MAX_ITEMS_IN_FILE = 2000;

/** The account is the one that secops runs as. */
export interface ConfigurationPlaces extends Account {
  /** Places that scans have read. The settings of a home or a state folder among them are read too. */
  paths?: string[];
  /** The runtimes whose sessions were found at each of those. */
  runtimesAt?: Record<string, string[]>;
  /** The folders that sessions ran in, by runtime. */
  projects?: Record<string, string[]>;
  /** Stands in for `/` in the paths of managed settings. */
  root?: string;
}

interface Place extends SettingsPlace {
  /** It was found through a path, and may come from another machine. */
  isCopy: boolean;
}

/** The reading of all the places of one runtime. */
interface Reading {
  format: ConfigurationFormat;
  files: SettingsFiles;
  found: AgentConfiguration;
  sessionProjects: string[];
  /** The projects that were found in a copy, and so are not the folder of the same name in our own home. */
  copied: Set<string>;
  /** What each file has given so far. Several places may lead to one file. */
  added: Map<string, Set<string>>;
  root: string;
}

export function readAgentConfiguration(places: ConfigurationPlaces): AgentConfiguration {
  const found: AgentConfiguration = {
    items: [],
    modes: [],
    unread: [],
    homes: [],
    installed: new Map(),
    withoutMode: new Set(),
    stamps: new Map(),
  };
  const all = listPlaces(places, new SettingsFiles(found.stamps));
  const homes = new Set(listAccounts(places).map(({ home }) => home));
  for (const [runtime, format] of CONFIGURATION_FORMATS) {
    const files = new SettingsFiles(found.stamps);
    const sessionProjects = places.projects?.[runtime] ?? [];
    const reading: Reading = {
      format,
      files,
      found,
      sessionProjects,
      copied: new Set(),
      added: new Map(),
      root: places.root ?? "/",
    };
    for (const place of all.filter((each) => each.runtime === runtime)) {
      const survey = startSurvey(place, reading);
      if (place.isCopy && !survey.isInstalled) continue;
      if (survey.isInstalled && !found.installed.has(runtime)) found.installed.set(runtime, undefined);
      homes.add(place.home);
      const before = found.modes.length;
      format.read(survey);
      const applies = (mode: ConfiguredMode): boolean =>
        mode.runtime === runtime && mode.kind === "permission" && mode.project === undefined;
      const hasMode = found.modes.some((mode, at) => applies(mode) && (at >= before || mode.scope === "managed"));
      if (!hasMode && isPresent(join(place.folder, relative(format.marks[0], format.marks[1]))))
        found.withoutMode.add(runtime);
    }
    for (const [file, reason] of files.unread) found.unread.push({ runtime, file, reason });
  }
  return { ...found, homes: [...homes] };
}

/** Each folder once. Our own account's come last, so that its modes count. */
function listPlaces(places: ConfigurationPlaces, files: SettingsFiles): Place[] {
  const { paths = [], runtimesAt = {} } = places;
  const formats = CONFIGURATION_FORMATS;
  const recognise = (folder: string) => (hasStateFiles(folder) ? OPENCLAW : undefined);
  const own = listAccounts(places).flatMap((account) => placesOf(account, formats).toReversed());
  const isOwn = (path: string): boolean => own.some(({ folder }) => folder === path);
  const others = paths
    .filter((path) => isAbsolute(path) && !isOwn(path))
    .flatMap((path) => findPlaces(path, runtimesAt[path] ?? [], { formats, files, recognise }));
  const distinct = new Map<string, Place>();
  for (const place of [...own, ...others]) {
    const key = `${place.runtime} ${realPathOrResolved(place.folder)}`;
    if (!distinct.has(key)) distinct.set(key, { ...place, isCopy: !own.includes(place) });
  }
  return [...distinct.values()].reverse();
}

function startSurvey(place: Place, reading: Reading): Survey {
  const { runtime, env, home, folder } = place;
  const { format, files, found } = reading;
  const isDefault = folder === join(home, format.marks[0]);
  const homeProjects = new Set<string | undefined>();

  function isNew({ file, project }: Origin, what: object): boolean {
    const added = reading.added.get(file) ?? new Set();
    reading.added.set(file, added);
    if (added.size >= MAX_ITEMS_IN_FILE) {
      files.unread.set(file, `it sets more than ${MAX_ITEMS_IN_FILE} things, and the rest are not listed`);
      return false;
    }
    // A session that starts in the home finds the user's settings as its project's.
    const key = JSON.stringify([homeProjects.has(project) ? undefined : project, what]);
    return !added.has(key) && Boolean(added.add(key));
  }

  return {
    env,
    home,
    folder,
    files,
    platform: process.platform,
    isInstalled: files.hasFolder(folder) || (isDefault && format.marks.some((mark) => isPresent(join(home, mark)))),
    projects(listed = []) {
      const projects = findProjects(place, reading, listed);
      for (const project of projects) if (project.folder === home) homeProjects.add(project.name);
      return projects;
    },
    resolve(path, base = folder) {
      const written = resolve(
        base,
        path.replace(/^~(?=\/|$)/, () => home),
      );
      const ownFolder = `/${format.marks[0]}/`;
      const inFolder = written.includes(ownFolder) ? join(folder, written.split(ownFolder)[1] ?? "") : undefined;
      const moved = [inHome(written, home), inFolder].filter((each) => each !== undefined);
      return (place.isCopy ? [...moved, written] : [written, ...moved]).find(isPresent) ?? written;
    },
    managed: (path) => ({ scope: "managed", file: join(reading.root, path), enabled: true }),
    add(origin, definition) {
      const { scope, project, file, plugin, enabled } = origin;
      if (isNew(origin, definition))
        found.items.push({ runtime, home, scope, project, file, plugin, enabled, ...definition });
    },
    addMode(origin, mode) {
      const { scope, project, file } = origin;
      if (isNew(origin, mode)) found.modes.push({ runtime, home, scope, project, file, ...mode });
    },
    setVersion(version) {
      const known = stringsOf([found.installed.get(runtime), version]);
      if (known.length > 0) found.installed.set(runtime, known.sort(compareVersions).at(-1));
    },
  };
}

function findProjects(
  { home, isCopy }: Place,
  { files, sessionProjects, copied }: Reading,
  listed: string[],
): Project[] {
  const projects = [...new Set([...listed, ...sessionProjects])].flatMap((name) => {
    const moved = isCopy || !copied.has(name) || listed.includes(name) ? inHome(name, home) : undefined;
    const candidates = (isCopy ? [moved, name] : [name, moved]).filter((path) => path !== undefined);
    const folder = candidates.find((path) => isAbsolute(path) && files.hasFolder(path));
    if (isCopy && folder === moved) copied.add(name);
    return folder === undefined ? [] : withRepository({ name, folder }, home);
  });
  return [...new Map(projects.map((project) => [project.name, project])).values()];
}
