/** YAML that is checked against a schema, with faults named by line. Bun's parser gives no positions, so they are found here. */
import type { Static, TSchema } from "@sinclair/typebox";
import { Errors, type ValueError, ValueErrorType } from "@sinclair/typebox/errors";
import { parseFault, searchedLines } from "../../base/files/mod.ts";
import { SecopsError } from "../../base/mod.ts";

/** YAML and TOML call an object a table. */
export { isFields as isTable } from "../../base/mod.ts";

const MAX_NODES = 200_000;

export interface Place {
  name: string;
  text: string;
  /** The keys and indexes that lead to the value. */
  path: string[];
  /** For a text that is not YAML. */
  parse?: Parse;
}

type Parse = (text: string) => unknown;

function parsed(text: string, parse: Parse = Bun.YAML.parse): { value: unknown } | undefined {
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
    throw new SecopsError(`Cannot load ${name}:${parseFault(text, Bun.YAML.parse, cause)}`, { cause });
  }
  // Aliases can make a small file stand for an enormous value.
  if (!isBounded(document)) throw new SecopsError(`Cannot load ${name}:1: it holds more than ${MAX_NODES} values`);
  return document;
}

function holds(value: unknown, path: readonly string[]): boolean {
  const [key, ...rest] = path;
  if (key === undefined) return true;
  return typeof value === "object" && value !== null && key in value && holds(Reflect.get(value, key), rest);
}

/** The line on which a value begins: the one that first makes it appear. For a missing value, its parent's line. */
export function lineOf(place: Place): number {
  const { text, path, parse } = place;
  if (path.length === 0) return 1;
  if (!holds(parsed(text, parse)?.value, path)) return lineOf({ ...place, path: path.slice(0, -1) });
  const lines = searchedLines(text);
  // A value that spans lines appears only at its end, and began after the last start of the file that parsed.
  let whole = 0;
  for (let count = 1; count <= lines.length; count++) {
    const start = parsed(lines.slice(0, count).join("\n"), parse);
    if (holds(start?.value, path)) break;
    if (start) whole = count;
  }
  return whole + 1;
}

/** The place of a value inside another. */
export function inside(place: Place, ...keys: (string | number)[]): Place {
  return { ...place, path: [...place.path, ...keys.map(String)] };
}

export function fault(place: Place, problem: string): SecopsError {
  return new SecopsError(`Cannot load ${place.name}:${lineOf(place)}: ${problem}`);
}

/** Of a union's failures, the one that got furthest, which is the choice that the author meant. */
function deepest(error: ValueError): ValueError {
  const inner = error.errors.flatMap((choice) => choice.First() ?? []).map(deepest);
  const depth = (candidate: ValueError): number => candidate.path.length + (candidate.schema.anyOf ? 0.5 : 0);
  return inner.reduce(
    (best, candidate) => (depth(candidate) >= depth(best) && depth(candidate) > error.path.length ? candidate : best),
    error,
  );
}

function describe(error: ValueError): string {
  const field = error.path.split("/").findLast((key) => !/^\d*$/.test(key));
  if (error.type === ValueErrorType.ObjectAdditionalProperties) return `unknown field \`${field}\``;
  if (error.type === ValueErrorType.ObjectRequiredProperty) return `\`${field}\` is missing`;
  const choices: unknown[] = (error.schema.anyOf ?? []).flatMap((choice: TSchema) => choice.const ?? []);
  const expected = choices.length > 0 ? `expected one of ${choices.join(", ")}` : error.message.toLowerCase();
  return `${field ? `\`${field}\`` : "this entry"} is ${JSON.stringify(error.value)?.slice(0, 60)}: ${expected}`;
}

/** What is wrong with a value that comes from no file. */
export function flawOf(schema: TSchema, value: unknown): string | undefined {
  const first = Errors(schema, value).First();
  return first && describe(deepest(first));
}

export function checked<T extends TSchema>(schema: T, value: unknown, place: Place): Static<T> {
  const first = Errors(schema, value).First();
  if (!first) return value as Static<T>;
  const error = deepest(first);
  throw fault(inside(place, ...error.path.split("/").slice(1)), describe(error));
}
