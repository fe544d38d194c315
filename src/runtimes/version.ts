/** Which release of a runtime wrote its files, where they say so. */
import { basename } from "node:path";
import { readDocument } from "./openclaw/state/document.ts";
import { CONFIG_NAMES } from "./openclaw/state/folder.ts";
import { fieldsOf, stringOf } from "./shared/records/json.ts";
import type { Source } from "./source.ts";

const HEAD_BYTES = 256 * 1024;
const NUMBER = /^\d{1,6}\.\d{1,6}\.\d{1,6}/;

/** The latest release whose real files each reader was tested on, and how to find the one in use. */
const RUNTIMES: Record<string, { tested: string; read(paths: string[]): Promise<string | undefined> }> = {
  openclaw: { tested: "2026.9.6", read: inSettings },
  "claude-code": { tested: "2.1.170", read: (paths) => inLatest(paths, /"version":\s*"([^"]+)"/) },
  codex: { tested: "0.139.0", read: (paths) => inLatest(paths, /"cli_version":\s*"([^"]+)"/) },
};

export interface RuntimeVersion {
  version: string;
  tested: string;
  /** It is later than `tested`. */
  newer: boolean;
}

/** Undefined when the files do not say, or cannot be read. */
export async function runtimeVersion(runtime: string, sources: Source[]): Promise<RuntimeVersion | undefined> {
  const known = RUNTIMES[runtime];
  const written = await known?.read(sources.map(({ path }) => path)).catch(() => undefined);
  const version = NUMBER.exec(written ?? "")?.[0];
  if (!known || !version) return undefined;
  return { version, tested: known.tested, newer: byRelease(version, known.tested) > 0 };
}

function byRelease(a: string, b: string): number {
  return a.localeCompare(b, "en", { numeric: true });
}

/** Of several installations, the newest. */
async function inSettings(paths: string[]): Promise<string | undefined> {
  const versions: string[] = [];
  for (const path of paths.filter((source) => CONFIG_NAMES.includes(basename(source)))) {
    const version = stringOf(fieldsOf((await readDocument(path))?.fields.meta).lastTouchedVersion);
    if (version) versions.push(version);
  }
  return versions.sort(byRelease).at(-1);
}

async function inLatest(paths: string[], field: RegExp): Promise<string | undefined> {
  const [latest] = paths.map((path) => Bun.file(path)).sort((a, b) => b.lastModified - a.lastModified);
  return latest && field.exec(await latest.slice(0, HEAD_BYTES).text())?.[1];
}
