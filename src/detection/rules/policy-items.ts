/**
 * The user's part of the policy as a flat list of items (a rule, an override, a trusted host and so on), so that
 * changes can be compared, approved and rolled back. Built-in rules are not items, so an upgrade changes none.
 */
import { redact } from "../../base/redact/mod.ts";
import type { Suppression } from "../../contracts/mod.ts";
import { APPROVED_FILE, type ApprovedPolicy, readApproved, writeApproved } from "./approved-file.ts";
import { digest } from "./fingerprint.ts";
import type { RuleOverrides } from "./overrides.ts";
import { readSuppressions, writeSuppressions } from "./suppression-file.ts";

export type PolicyItemValue = Record<string, unknown>;

/** Where an item is kept. Actions write only to the last two. */
export type PolicyItemFile = "rules/" | "config.toml" | "suppressions.yaml" | typeof APPROVED_FILE;

export interface PolicyItemName {
  file: PolicyItemFile;
  part: keyof ApprovedPolicy | "rules" | "suppressions";
  name: string;
}

/** A value of `null` means that the item does not exist. */
export interface PolicyItem extends PolicyItemName {
  value: PolicyItemValue | null;
}

export interface PolicyItemChange extends PolicyItemName {
  before: PolicyItemValue | null;
  after: PolicyItemValue | null;
}

function itemKey({ file, part, name }: PolicyItemName): string {
  return `${file} ${part} ${name}`;
}

export function findItemValue(
  items: readonly PolicyItem[],
  { file, part, name }: PolicyItemName,
): PolicyItemValue | null {
  return items.find((item) => item.name === name && item.part === part && item.file === file)?.value ?? null;
}

/** A reason is redacted when it is read, and an earlier release may have recorded it with less masked. */
function withRedactedReason(value: PolicyItemValue | null): PolicyItemValue | null {
  return typeof value?.reason === "string" ? { ...value, reason: redact(value.reason) } : value;
}

export function isSameValue(a: PolicyItemValue | null, b: PolicyItemValue | null): boolean {
  return digest(a) === digest(b) || digest(withRedactedReason(a)) === digest(withRedactedReason(b));
}

export function changedItems(before: readonly PolicyItem[], after: readonly PolicyItem[]): PolicyItemChange[] {
  const [old, now] = [before, after].map((items) => new Map(items.map((item) => [itemKey(item), item.value])));
  return [...new Map([...before, ...after].map((item) => [itemKey(item), item]))]
    .map(([key, { file, part, name }]) => ({
      file,
      part,
      name,
      before: old?.get(key) ?? null,
      after: now?.get(key) ?? null,
    }))
    .filter((change) => !isSameValue(change.before, change.after));
}

export function overrideItems(overrides: RuleOverrides): PolicyItem[] {
  const file = "config.toml";
  return Object.entries(overrides).flatMap(([name, { enabled, ...tuning }]): PolicyItem[] => [
    { file, part: "switches", name, value: enabled === false ? { enabled } : null },
    { file, part: "tunings", name, value: Object.keys(tuning).length > 0 ? tuning : null },
  ]);
}

export function suppressionItem(suppression: Suppression): PolicyItem {
  return { file: "suppressions.yaml", part: "suppressions", name: suppression.id, value: { ...suppression } };
}

export function approvedItems(approved: ApprovedPolicy): PolicyItem[] {
  return (Object.keys(approved) as (keyof ApprovedPolicy)[]).flatMap((part) =>
    Object.entries(approved[part] ?? {}).map(
      ([name, value]): PolicyItem => ({ file: APPROVED_FILE, part, name, value }),
    ),
  );
}

function mergeItems(current: readonly PolicyItem[], items: readonly PolicyItem[]): PolicyItem[] {
  return [...new Map([...current, ...items].map((item) => [itemKey(item), item])).values()].filter(
    ({ value }) => value,
  );
}

/** Sets or removes items of one file, in one step, and keeps its others. The caller holds the lock. */
export function writeItems(dataDir: string, items: readonly PolicyItem[]): void {
  if (items[0]?.file === "suppressions.yaml") {
    const all = mergeItems(readSuppressions(dataDir).map(suppressionItem), items);
    writeSuppressions(
      dataDir,
      all.map(({ value }) => value as unknown as Suppression),
    );
    return;
  }
  const parts = Map.groupBy(mergeItems(approvedItems(readApproved(dataDir).approved), items), ({ part }) => part);
  const table = (entries: PolicyItem[]): object => Object.fromEntries(entries.map(({ name, value }) => [name, value]));
  writeApproved(dataDir, Object.fromEntries([...parts].map(([part, entries]) => [part, table(entries)])));
}
