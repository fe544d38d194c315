import type { Runtime, RuntimeContext } from "../runtime.ts";
import { listProfiles } from "./profiles.ts";
import { stringOf } from "./records/json.ts";
import type { ToolModel } from "./tools/description.ts";
import { describeUnknown } from "./tools/unknown.ts";

const MAX_PATH_LENGTH = 4096;
export const STANDARD_HOME = /^(\/(?:var\/)?home\/[^/]+|\/Users\/[^/]+|\/root|[A-Za-z]:\\Users\\[^\\]+)(?:[/\\]|$)/;

/** The home that a path lies in, if that is where systems usually put one. */
export function findStandardHome(path: string): string | undefined {
  return STANDARD_HOME.exec(path)?.[1];
}

/** The context for reading or guarding the runtime of this name. */
export function createContext(runtime: string, runtimes: readonly Runtime[]): RuntimeContext {
  const models = indexTools(runtime, runtimes);
  const withWorkspace = runtimes.filter(({ worksInOwnFolder }) => worksInOwnFolder);
  // A recorded working folder may be a Windows path. The path of a file that we found is always one of ours.
  const aboveWorkspace = aboveOwnFolder(withWorkspace, "[/\\\\]");
  const aboveRuntimeFile = aboveOwnFolder(runtimes, "/");
  return {
    runtime,
    profiles: listProfiles(runtimes),
    describeCall(tool, args) {
      const model = models.get(tool) ?? models.get(tool.trim().toLowerCase());
      return model?.(args) ?? describeUnknown(tool, args);
    },
    setWorkingFolder(folders, recorded) {
      const cwd = stringOf(recorded);
      if (cwd === undefined || cwd === folders.cwd || cwd.length > MAX_PATH_LENGTH) return;
      folders.cwd = cwd;
      folders.home = aboveWorkspace?.exec(cwd)?.[1] ?? folders.home ?? findStandardHome(cwd);
    },
    findHome: (path) => aboveRuntimeFile?.exec(path)?.[1] ?? findStandardHome(path),
  };
}

/**
 * Every runtime's tools, by name in lower case. One agent can run another's tools or hooks, so all but the private
 * ones are known everywhere. Where two use the same name, this runtime's own model wins, and then the first in the list.
 */
function indexTools(runtime: string, runtimes: readonly Runtime[]): Map<string, ToolModel> {
  const models = new Map<string, ToolModel>();
  const own = runtimes.find(({ name }) => name === runtime);
  for (const tools of [...runtimes.map((each) => each.tools).toReversed(), { ...own?.tools, ...own?.privateTools }]) {
    for (const [tool, model] of Object.entries(tools)) models.set(tool.toLowerCase(), model);
  }
  return models;
}

/** A pattern that captures the part of a path before the first of these runtimes' own folders. */
function aboveOwnFolder(runtimes: readonly Runtime[], separator: string): RegExp | undefined {
  const names = runtimes.map(({ ownFolder }) => ownFolder.source).join("|");
  return names === "" ? undefined : new RegExp(`^(.+?)${separator}(?:${names})(?:${separator}|$)`);
}
