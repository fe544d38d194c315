import { isFields } from "../../base/mod.ts";
import { type Budget, PARSE_LIMITS, tooMany } from "./budget.ts";

/** A field's name, or an item's index. */
export type Key = string | number;

/** The parts of a parsed value that a reader needs. */
export interface Shape {
  /** The shape of a member, or undefined if that member is not needed. */
  member(key: Key): Shape | undefined;
  /** Its keys are data, such as package names, and take as much memory as values do. So they count as values. */
  isTable?: boolean;
  /** Called when the value is complete. If it returns false, the value is dropped and no longer counts. */
  keep?(value: unknown, key: Key): boolean;
}

export const WHOLE: Shape = { isTable: true, member: () => WHOLE };
/** An object or a list in its place is kept empty. */
export const SCALAR: Shape = { member: () => undefined };

/** An object with the scalars in `names`, which are separated by spaces, and the members in `nested`. */
export function fields(names: string, nested: Record<string, Shape> = {}): Shape {
  const scalars = (names.match(/\S+/g) ?? []).map((name): [string, Shape] => [name, SCALAR]);
  const members = new Map<Key, Shape>([...scalars, ...Object.entries(nested)]);
  return { member: (key) => members.get(key) };
}

export function eachItem(shape: Shape): Shape {
  return { member: (key) => (typeof key === "number" ? shape : undefined) };
}

export function eachValue(shape: Shape): Shape {
  return { isTable: true, member: (key) => (typeof key === "string" ? shape : undefined) };
}

export function keepIf(shape: Shape, keep: NonNullable<Shape["keep"]>): Shape {
  return { ...shape, keep };
}

export function textLength(key: Key, value: unknown): number {
  return (typeof key === "string" ? key.length : 0) + (typeof value === "string" ? value.length : 0);
}

export function valueCount(parent: Shape | undefined, key: Key): number {
  return parent?.isTable && typeof key === "string" ? 2 : 1;
}

export function addMember(parent: unknown[] | Record<string, unknown>, key: Key, value: unknown): void {
  if (Array.isArray(parent)) parent.push(value);
  else if (key !== "__proto__") parent[key] = value;
  else Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Copies the needed parts of a value that is already parsed. */
export function prune(value: unknown, shape: Shape, budget: Budget, depth = 1): unknown {
  if (!Array.isArray(value) && !isFields(value)) return value;
  if (depth > PARSE_LIMITS.depth) throw tooMany(PARSE_LIMITS.depth, "levels of nesting");
  const copy = Array.isArray(value) ? [] : {};
  for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const needed = shape.member(key);
    if (!needed) continue;
    const { values, characters } = budget;
    budget.spend(textLength(key, member), valueCount(shape, key));
    const pruned = prune(member, needed, budget, depth + 1);
    if (needed.keep?.(pruned, key) === false) Object.assign(budget, { values, characters });
    else addMember(copy, key, pruned);
  }
  return copy;
}
