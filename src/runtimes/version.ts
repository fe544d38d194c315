/** Which release of a runtime wrote its files, and whether that is newer than any that we have tested. */
import { RUNTIMES } from "./registry.ts";
import { createContext } from "./shared/context.ts";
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
