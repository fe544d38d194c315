/** Reads `openclaw.json` as OpenClaw does. It holds credentials, so what is read here must never be stored. */
import { dirname, join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { type Fields, fieldsOf, isFields, listOf } from "../../../base/mod.ts";
import { stringOf, stringsOf } from "../../shared/records/json.ts";
import { parseDocument, parseValue, readText, UnreadableRecordError } from "./document.ts";
import { findConfigPath, type StateFolder } from "./folder.ts";
import { resolveMountedPath } from "./mounted-path.ts";

const MAX_INCLUDES = 100;
const MAX_DEPTH = 64;
const VARIABLE = /\$?\$\{([A-Z_][A-Z0-9_]*)\}/g;

export interface OpenClawConfig {
  path: string;
  /** The settings, with includes merged in. Empty if there is no file, in which case OpenClaw uses its defaults. */
  fields: Fields;
  /** When the last of its files changed. */
  changedAt?: number;
  /** Fills in the `${NAME}`s that we know the value of. */
  substitute(text: string): string;
  /** The absolute paths in a setting that holds one or several. */
  paths(value: unknown): string[];
}

export async function readConfig(folder: StateFolder): Promise<OpenClawConfig> {
  return readConfigSync(folder);
}

/** `onFile` is told of each file before it is read. */
export function readConfigSync(folder: StateFolder, onFile?: (path: string) => void): OpenClawConfig {
  const path = findConfigPath(folder);
  const read: typeof readText = (file) => {
    onFile?.(file);
    return readText(file);
  };
  const root = read(path);
  const reading: ReadProgress = { read, includes: 0, changedAt: root?.changedAt ?? 0, hasVariables: false };
  const fields = fieldsOf(expand(root ? parseDocument(root.text, path) : {}, { path, depth: 0 }, reading));
  const own = fieldsOf(fields.env);
  const dotEnv = reading.hasVariables ? readDotEnv(folder, read) : {};
  const variables: Fields = { ...own, ...fieldsOf(own.vars), ...dotEnv, ...folder.env };

  function substitute(text: string): string {
    return text.replace(VARIABLE, (written, name: string) =>
      written.startsWith("$$") ? written : (stringOf(variables[name]) ?? written),
    );
  }

  function paths(value: unknown): string[] {
    const written = stringsOf(value).map((text) => substitute(text).trim());
    const usable = written.filter((text) => text !== "" && !text.includes("\0"));
    const expanded = usable.map((text) => text.replace(/^~(?=\/|$)/, () => folder.home));
    return expanded.map((text) => resolveMountedPath(resolve(folder.path, text), folder.path));
  }

  return { path, fields, changedAt: root && reading.changedAt, substitute, paths };
}

function readDotEnv({ path }: StateFolder, read: typeof readText): Fields {
  try {
    return parseEnv(read(join(path, ".env"))?.text ?? "");
  } catch {
    return {};
  }
}

/** The configuration of a folder that has none, or whose own cannot be read. */
export function emptyConfig(path: string): OpenClawConfig {
  return { path, fields: {}, substitute: (text) => text, paths: () => [] };
}

/** The agents by ID, from the older `agents.list` or the newer `agents.entries`. */
export function configuredAgents({ fields }: OpenClawConfig): Record<string, Fields> {
  const { list, entries } = fieldsOf(fields.agents);
  const listed = listOf(list).map((agent, at) => [stringOf(fieldsOf(agent).id) ?? `${at}`, agent] as const);
  const all = [...listed, ...Object.entries(fieldsOf(entries))];
  return Object.fromEntries(all.map(([id, agent]) => [id.toLowerCase(), fieldsOf(agent)]));
}

interface ReadProgress {
  read: typeof readText;
  includes: number;
  changedAt: number;
  hasVariables: boolean;
}

interface IncludePosition {
  path: string;
  depth: number;
}

function expand(value: unknown, { path, depth }: IncludePosition, reading: ReadProgress): unknown {
  if (typeof value === "string") reading.hasVariables ||= value.includes("${");
  if (typeof value !== "object" || value === null) return value;
  if (depth > MAX_DEPTH) throw new UnreadableRecordError(path, "nested too deeply, or includes itself");
  const inner = { path, depth: depth + 1 };
  const entries: [string, unknown][] = [];
  for (const [name, item] of Object.entries(value)) {
    if (name !== "$include") entries.push([name, expand(item, inner, reading)]);
  }
  if (Array.isArray(value)) return entries.map(([, item]) => item);
  let included: unknown = {};
  for (const name of stringsOf(fieldsOf(value).$include)) {
    included = merge(included, include(resolve(dirname(path), name), inner, reading));
  }
  return entries.length === 0 ? included : merge(included, Object.fromEntries(entries));
}

function include(path: string, from: IncludePosition, reading: ReadProgress): unknown {
  if (++reading.includes > MAX_INCLUDES)
    throw new UnreadableRecordError(from.path, `more than ${MAX_INCLUDES} includes`);
  const file = reading.read(path);
  if (file === undefined) throw new UnreadableRecordError(path, "included by the configuration, but does not exist");
  reading.changedAt = Math.max(reading.changedAt, file.changedAt);
  return expand(parseValue(file.text, path), { path, depth: from.depth }, reading);
}

function merge(base: unknown, over: unknown): unknown {
  if (Array.isArray(base) && Array.isArray(over)) return [...base, ...over];
  if (!isFields(base) || !isFields(over)) return over;
  const merged = Object.entries(over).map(([name, item]) => [name, merge(base[name], item)]);
  return { ...base, ...Object.fromEntries(merged) };
}
