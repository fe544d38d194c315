import { fieldsOf, isFields } from "../mod.ts";
import { type Budget, PARSE_LIMITS, tooMany } from "./budget.ts";
import { pack } from "./packing.ts";

/** A list of such strings, as of versions, takes little memory for each. */
const SHORT_STRING = 48;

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
  /** Whether the complete value is packed. Its reader must then `unpack` it. */
  isPacked?(value: unknown): boolean;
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

/** For the records of a long list or table. One that has more of them in its field `nested` stays an object. */
export function packed(shape: Shape, nested?: string): Shape {
  return { ...shape, isPacked: (value) => nested === undefined || fieldsOf(value)[nested] === undefined };
}

/** A value that is being read, with the budget as it was before it. Its shape is undefined if it is not needed. */
export interface Slot {
  shape: Shape | undefined;
  values: number;
  characters: number;
}

/** A list or an object that is being filled. `key` is that of the member being read. */
export interface Parent {
  shape: Shape | undefined;
  value: unknown[] | Record<string, unknown>;
  key: Key;
}

/** Counts the member being read, without its own members. */
export function countMember({ shape, key }: Parent, value: unknown, budget: Budget): void {
  const length = typeof value === "string" ? value.length : 0;
  if (typeof key === "string") budget.spend(key.length + length, shape?.isTable ? 2 : 1);
  else budget.spend(length, shape?.isTable && length > 0 && length < SHORT_STRING ? 1 / 8 : 1);
}

/** Adds the member being read to its parent, if its shape keeps it. */
export function finishMember(parent: Parent, slot: Slot, value: unknown, budget: Budget): void {
  const { shape } = slot;
  if (!shape) return;
  const isDropped = shape.keep?.(value, parent.key) === false;
  const small = !isDropped && shape.isPacked?.(value) ? pack(value) : undefined;
  if (isDropped || small !== undefined) {
    budget.values = slot.values;
    budget.characters = slot.characters;
  }
  if (small !== undefined) countMember(parent, small, budget);
  if (!isDropped) addMember(parent, small ?? value);
}

function addMember({ value: parent, key }: Parent, value: unknown): void {
  if (Array.isArray(parent)) parent.push(value);
  else if (key !== "__proto__") parent[key] = value;
  else Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Copies the needed parts of a value that is already parsed. */
export function prune(value: unknown, shape: Shape, budget: Budget, depth = 1): unknown {
  if (!Array.isArray(value) && !isFields(value)) return value;
  if (depth > PARSE_LIMITS.depth) throw tooMany(PARSE_LIMITS.depth, "levels of nesting");
  const copy: Parent = { shape, value: Array.isArray(value) ? [] : {}, key: 0 };
  for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const slot = { shape: shape.member(key), values: budget.values, characters: budget.characters };
    if (!slot.shape) continue;
    copy.key = key;
    countMember(copy, member, budget);
    finishMember(copy, slot, prune(member, slot.shape, budget, depth + 1), budget);
  }
  return copy.value;
}
