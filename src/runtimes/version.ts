/** Which release of a runtime wrote its files, and whether that is newer than any that we have tested. */
import { realpathSync } from "node:fs";
import { listPrograms } from "./installed.ts";
import type { Account } from "./reader.ts";
import { RUNTIMES } from "./registry.ts";
import { SettingsFiles } from "./shared/configuration/files.ts";
import { createContext } from "./shared/context.ts";
import { stringOf } from "./shared/records/json.ts";
import { compareVersions } from "./shared/versions.ts";
import type { Source } from "./source.ts";

const VERSION_NUMBER = /^\d{1,6}\.\d{1,6}\.\d{1,6}/;

export interface RuntimeVersion {
  version: string;
  tested: string;
  /** Whether `version` is later than `tested`. */
  newer: boolean;
}

/** Undefined when the files do not say, or cannot be read. */
export async function runtimeVersion(name: string, sources: Source[]): Promise<RuntimeVersion | undefined> {
  const loaded = await RUNTIMES.find((runtime) => runtime.name === name)?.loadReader();
  const known = loaded?.createReader(createContext(name, RUNTIMES)).version;
  const written = await known?.read(sources.map(({ path }) => path)).catch(() => undefined);
  const version = VERSION_NUMBER.exec(written ?? "")?.[0];
  if (!known || !version) return undefined;
  return { version, tested: known.tested, newer: compareVersions(version, known.tested) > 0 };
}

/** The version of its program on the PATH, if npm installed that or its file is named after its version. It is not run. */
export function programVersion(name: string, { env }: Account): string | undefined {
  const programs = RUNTIMES.filter((runtime) => runtime.name === name).flatMap(listPrograms);
  const [program] = programs.flatMap((each) => Bun.which(each, { PATH: env.PATH ?? "" }) ?? []);
  if (program === undefined) return undefined;
  const path = realpathSync(program);
  const folder = /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0];
  const written = folder
    ? new SettingsFiles(new Map()).settings(`${folder}/package.json`).version
    : /\/versions\/([^/]+)/.exec(path)?.[1];
  return VERSION_NUMBER.exec(stringOf(written) ?? "")?.[0];
}
