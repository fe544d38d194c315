/** The operator's part of the policy, item by item. Built-in rules are not in it, so an upgrade changes no item. */
import type { Suppression } from "../../contracts/mod.ts";
import { APPROVED_FILE, type Approved, readApproved, writeApproved } from "./approved-file.ts";
import { digest } from "./fingerprint.ts";
import type { RuleOverrides } from "./overrides.ts";
import { readSuppressions, writeSuppressions } from "./suppression-file.ts";

export type ItemValue = Record<string, unknown>;

/** Where an item is kept. Actions write only to the last two. */
export type ItemFile = "rules/" | "config.toml" | "suppressions.yaml" | typeof APPROVED_FILE;

export interface ItemName {
  file: ItemFile;
  part: keyof Approved | "rules" | "suppressions";
  name: string;
}

/** A value of `null` stands for an item that is not there. */
export interface Item extends ItemName {
  value: ItemValue | null;
}

export interface ItemChange extends ItemName {
  before: ItemValue | null;
  after: ItemValue | null;
}

function keyOf({ file, part, name }: ItemName): string {
  return `${file} ${part} ${name}`;
}

export function itemValue(items: readonly Item[], { file, part, name }: ItemName): ItemValue | null {
  return items.find((item) => item.name === name && item.part === part && item.file === file)?.value ?? null;
}

export function isSameValue(a: ItemValue | null, b: ItemValue | null): boolean {
  return digest(a) === digest(b);
}

export function changedItems(before: readonly Item[], after: readonly Item[]): ItemChange[] {
  const [old, now] = [before, after].map((items) => new Map(items.map((item) => [keyOf(item), item.value])));
  return [...new Map([...before, ...after].map((item) => [keyOf(item), item]))]
    .map(([key, { file, part, name }]) => ({
      file,
      part,
      name,
      before: old?.get(key) ?? null,
      after: now?.get(key) ?? null,
    }))
    .filter((change) => !isSameValue(change.before, change.after));
}

export function overrideItems(overrides: RuleOverrides): Item[] {
  const file = "config.toml";
  return Object.entries(overrides).flatMap(([name, { enabled, ...tuning }]): Item[] => [
    { file, part: "switches", name, value: enabled === false ? { enabled } : null },
    { file, part: "tunings", name, value: Object.keys(tuning).length > 0 ? tuning : null },
  ]);
}

export function suppressionItem(suppression: Suppression): Item {
  return { file: "suppressions.yaml", part: "suppressions", name: suppression.id, value: { ...suppression } };
}

export function approvedItems(approved: Approved): Item[] {
  return (Object.keys(approved) as (keyof Approved)[]).flatMap((part) =>
    Object.entries(approved[part] ?? {}).map(([name, value]): Item => ({ file: APPROVED_FILE, part, name, value })),
  );
}

function merged(current: readonly Item[], items: readonly Item[]): Item[] {
  return [...new Map([...current, ...items].map((item) => [keyOf(item), item])).values()].filter(({ value }) => value);
}

/** Sets or removes items of one file, in one step, and keeps its others. The caller holds the lock. */
export function writeItems(dataDir: string, items: readonly Item[]): void {
  if (items[0]?.file === "suppressions.yaml") {
    const all = merged(readSuppressions(dataDir).map(suppressionItem), items);
    writeSuppressions(
      dataDir,
      all.map(({ value }) => value as unknown as Suppression),
    );
    return;
  }
  const parts = Map.groupBy(merged(approvedItems(readApproved(dataDir).approved), items), ({ part }) => part);
  const table = (entries: Item[]): object => Object.fromEntries(entries.map(({ name, value }) => [name, value]));
  writeApproved(dataDir, Object.fromEntries([...parts].map(([part, entries]) => [part, table(entries)])));
}
