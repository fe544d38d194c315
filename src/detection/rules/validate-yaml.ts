/**
 * Validates YAML against a schema, and names the line of an error. Bun's parser gives no positions, so we find them.
 */
import type { Static, TSchema } from "@sinclair/typebox";
import { Errors, type ValueError, ValueErrorType } from "@sinclair/typebox/errors";
import { describeParseError, searchableLines } from "../../base/files/mod.ts";
import { SecopsError } from "../../base/mod.ts";

const MAX_NODES = 200_000;

export interface FileLocation {
  name: string;
  text: string;
  /** The keys and indexes that lead to the value. */
  path: string[];
  /** The parser to use instead of YAML's, as for TOML. */
  parse?: Parse;
}

type Parse = (text: string) => unknown;

export function tryParse(text: string, parse: Parse = Bun.YAML.parse): { value: unknown } | undefined {
  try {
    return { value: parse(text) };
  } catch {
    return undefined;
  }
}

function isBounded(document: unknown): boolean {
  const pending = [document];
  for (let seen = 0; pending.length > 0; seen++) {
    const node = pending.pop();
    if (seen + pending.length > MAX_NODES) return false;
    if (typeof node === "object" && node !== null) for (const child of Object.values(node)) pending.push(child);
  }
  return true;
}

export function parseYaml(name: string, text: string): unknown {
  let document: unknown;
  try {
    document = Bun.YAML.parse(text);
  } catch (cause) {
    throw new SecopsError(`Cannot load ${name}:${describeParseError(text, Bun.YAML.parse, cause)}`, { cause });
  }
  // Aliases can make a small file stand for an enormous value.
  if (!isBounded(document)) throw new SecopsError(`Cannot load ${name}:1: it holds more than ${MAX_NODES} values`);
  return document;
}

function hasPath(value: unknown, path: readonly string[]): boolean {
  const [key, ...rest] = path;
  if (key === undefined) return true;
  return typeof value === "object" && value !== null && key in value && hasPath(Reflect.get(value, key), rest);
}

/**
 * The line on which a value begins, found by parsing longer and longer prefixes of the file until the value appears.
 * For a missing value, its parent's line.
 */
export function findLine(location: FileLocation): number {
  const { text, path, parse } = location;
  if (path.length === 0) return 1;
  if (!hasPath(tryParse(text, parse)?.value, path)) return findLine({ ...location, path: path.slice(0, -1) });
  const lines = searchableLines(text);
  // A value that spans lines appears only at its end, so it began right after the last prefix that parsed.
  let whole = 0;
  for (let count = 1; count <= lines.length; count++) {
    const start = tryParse(lines.slice(0, count).join("\n"), parse);
    if (hasPath(start?.value, path)) break;
    if (start) whole = count;
  }
  return whole + 1;
}

/** The location of a value inside another. */
export function childLocation(location: FileLocation, ...keys: (string | number)[]): FileLocation {
  return { ...location, path: [...location.path, ...keys.map(String)] };
}

export function loadError(location: FileLocation, problem: string): SecopsError {
  return new SecopsError(`Cannot load ${location.name}:${findLine(location)}: ${problem}`);
}

/** Of a union's errors, the one that got deepest, since that is probably the alternative that the author meant. */
function deepestError(error: ValueError): ValueError {
  const inner = error.errors.flatMap((choice) => choice.First() ?? []).map(deepestError);
  const depth = (candidate: ValueError): number => candidate.path.length + (candidate.schema.anyOf ? 0.5 : 0);
  return inner.reduce(
    (best, candidate) => (depth(candidate) >= depth(best) && depth(candidate) > error.path.length ? candidate : best),
    error,
  );
}

function describeError(error: ValueError): string {
  const field = error.path.split("/").findLast((key) => !/^\d*$/.test(key));
  if (error.type === ValueErrorType.ObjectAdditionalProperties) return `unknown field \`${field}\``;
  if (error.type === ValueErrorType.ObjectRequiredProperty) return `\`${field}\` is missing`;
  const choices: unknown[] = (error.schema.anyOf ?? []).flatMap((choice: TSchema) => choice.const ?? []);
  const expected = choices.length > 0 ? `expected one of ${choices.join(", ")}` : error.message.toLowerCase();
  return `${field ? `\`${field}\`` : "this entry"} is ${JSON.stringify(error.value)?.slice(0, 60)}: ${expected}`;
}

/** The first schema error of a value that does not come from a file. */
export function findSchemaError(schema: TSchema, value: unknown): string | undefined {
  const first = Errors(schema, value).First();
  return first && describeError(deepestError(first));
}

export function validate<T extends TSchema>(schema: T, value: unknown, location: FileLocation): Static<T> {
  const first = Errors(schema, value).First();
  if (!first) return value as Static<T>;
  const error = deepestError(first);
  throw loadError(childLocation(location, ...error.path.split("/").slice(1)), describeError(error));
}
