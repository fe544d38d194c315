/** The keys and value types of JSON, without its values. */
import type { Lines } from "./facts.ts";

/** Maps whose keys are data that a later release is free to change. Their keys are written `*`. */
const MAPS = [".areas"];
/** Any other key that is not a name, such as an ID or a path, is data too. */
const NAME = /^[A-Za-z_]\w*(?:-[a-z]+)*$/;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A line for each object, such as `$.findings[]: id:string session:null|string`. A list's items are taken together. */
export function shapeOf(value: unknown, root = "$"): Lines {
  const objects = new Map<string, Map<string, Set<string>>>();

  function visit(item: unknown, path: string): string[] {
    if (Array.isArray(item))
      return ["list", ...item.flatMap((one) => visit(one, `${path}[]`).map((type) => `[${type}]`))];
    if (!isObject(item)) return [item === null ? "null" : typeof item];
    const keys = objects.getOrInsert(path, new Map());
    for (const [name, child] of Object.entries(item)) {
      const key = NAME.test(name) && !MAPS.some((map) => path.endsWith(map)) ? name : "*";
      for (const type of visit(child, `${path}.${key}`)) keys.getOrInsert(key, new Set()).add(type);
    }
    return ["object"];
  }

  const types = visit(value, root);
  const lines = [...objects].map(([path, keys]) => [
    path,
    [...keys].map(([key, seen]) => `${key}:${unionOf(seen)}`).sort(),
  ]);
  return { ...(!isObject(value) && { [root]: [unionOf(new Set(types))] }), ...Object.fromEntries(lines.sort()) };
}

/** The type `list` is used only for a list that was always empty. */
function unionOf(types: Set<string>): string {
  const hasItems = [...types].some((type) => type.startsWith("["));
  return [...types]
    .filter((type) => type !== "list" || !hasItems)
    .sort()
    .join("|");
}

/** Every value at a path such as `findings.*.id`. */
export function valuesAt(value: unknown, path: string): unknown[] {
  const step = (item: unknown, key: string): unknown[] => {
    if (typeof item !== "object" || item === null) return [];
    return key === "*" ? Object.values(item) : [Reflect.get(item, key)];
  };
  const found = path.split(".").reduce((items, key) => items.flatMap((item) => step(item, key)), [value]);
  return found.filter((item) => item !== undefined);
}

export function textsAt(value: unknown, path: string): string[] {
  return valuesAt(value, path).map(String);
}

/** The first value at a path, which must be there. */
export function textAt(value: unknown, path: string): string {
  const [text] = textsAt(value, path);
  if (text === undefined) throw new Error(`Cannot find ${path} in ${JSON.stringify(value)?.slice(0, 500)}`);
  return text;
}
