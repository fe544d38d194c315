/** Reads the files that agents take their hooks from. */
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { MIB } from "../../base/mod.ts";
import {
  type HookEnvironment,
  readLocations,
  type SettingsFile,
  type SettingsSource,
} from "../../detection/analyser/mod.ts";
import { hookFormatOf } from "../../runtimes/guard-exports.ts";

const MAX_BYTES = 4 * MIB;

function orElse<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    // Most of these files do not exist.
    return fallback;
  }
}

function readText(path: string): string | undefined {
  const stats = statSync(path);
  return stats.isFile() && stats.size <= MAX_BYTES ? readFileSync(path, "utf8") : undefined;
}

interface SourceOptions extends Partial<Omit<HookEnvironment, "cwd">> {
  /** The running guard's data folder. */
  dataDir?: string;
}

/** For the analyser, which reads a file only when a call changes one that matters. */
export function openSettingsFiles(
  runtime: string,
  cwd: string | undefined,
  options: SourceOptions = {},
): SettingsSource {
  const { dataDir, env = process.env, home = env.HOME || homedir(), platform = process.platform } = options;
  const programs = [process.argv0, process.execPath, process.argv[1] ?? ""].filter((path) => isAbsolute(path));
  return {
    runtime,
    environment: { env, home, cwd, platform },
    ownPaths: dataDir === undefined ? [] : [...programs, join(resolve(dataDir), "guard")],
    read: (path) => orElse(undefined, () => readText(path)),
    list: (folder) => orElse([], () => readdirSync(folder).sort()),
    realPath: (path) => orElse(path, () => realpathSync(path)),
  };
}

/** Each of a runtime's files that exists, for `inspectHooks`. An unreadable one is taken to have no hooks. */
export function readSettingsFiles(
  runtime: string,
  cwd: string | undefined,
  options: SourceOptions = {},
): SettingsFile[] {
  const source = openSettingsFiles(runtime, cwd, options);
  return readLocations(source, hookFormatOf(runtime)?.locate(source.environment) ?? []);
}
