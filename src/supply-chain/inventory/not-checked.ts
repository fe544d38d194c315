/** What an inventory found and could not compare with the advisories. */
import type { Store } from "../../../db/mod.ts";
import { hasAdvisories, isComparable } from "../advisories/mod.ts";
import type { Manifest } from "../manifests/mod.ts";

const MAX_LISTED = 5000;

export interface UncheckedPackage {
  /** The manifest that lists it. */
  locator: string;
  ecosystem: string;
  name: string;
  version: string | null;
  reason: string;
}

export interface NotChecked {
  /** The ecosystems for which no advisory has been imported, and how many package entries each has. */
  ecosystems: { ecosystem: string; packages: number }[];
  /** The first 5,000 of the entries that cannot be compared, whatever is imported. */
  packages: UncheckedPackage[];
  packages_total: number;
}

export interface NotCheckedTally {
  add(path: string, manifest: Manifest): void;
  finish(store: Store): NotChecked;
}

function describeVersion(ecosystem: string, version: string | undefined): string | undefined {
  if (version === undefined) return "it names no exact release";
  if (isComparable(ecosystem, version)) return undefined;
  if (ecosystem !== "github") return "its version cannot be ordered";
  return /[\da-f]{40}$/.test(version) ? "it is a commit, whose release cannot be confirmed" : "it is a floating tag";
}

export function tallyNotChecked(): NotCheckedTally {
  const counts = new Map<string, number>();
  const packages: UncheckedPackage[] = [];
  let total = 0;
  function note(item: UncheckedPackage): void {
    if (++total <= MAX_LISTED) packages.push(item);
  }
  return {
    add(locator, manifest) {
      for (const { ecosystem, name, origin } of manifest.foreign ?? [])
        note({ locator, ecosystem, name, version: null, reason: `it comes from ${origin}` });
      for (const { ecosystem, name, version } of manifest.packages) {
        counts.set(ecosystem, (counts.get(ecosystem) ?? 0) + 1);
        const reason = describeVersion(ecosystem, version);
        if (reason) note({ locator, ecosystem, name, version: version ?? null, reason });
      }
    },
    finish(store) {
      const lacking = [...counts].filter(([ecosystem]) => !hasAdvisories(store, ecosystem));
      const ecosystems = lacking.map(([ecosystem, count]) => ({ ecosystem, packages: count }));
      return { ecosystems, packages, packages_total: total };
    },
  };
}
