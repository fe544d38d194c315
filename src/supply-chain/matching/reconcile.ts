/** Opens, updates and closes one package's findings, so that they agree with its usages and its advisories. */
import type { Store } from "../../../db/mod.ts";
import type { Severity } from "../../base/mod.ts";
import { closeFinding, isRaised, raisedFindingId, raiseFinding } from "../../findings/mod.ts";
import { type AdvisoryPackage, packageId, packageRevision } from "../advisories/mod.ts";
import { toFinding } from "./finding-text.ts";
import { saveMatchedAdvisories } from "./matched-advisories.ts";
import {
  listPackageFindings,
  markFindingChanged,
  type PackageFinding,
  type PackageLocations,
  savePackageFinding,
  updatePackageFinding,
} from "./package-findings.ts";
import { assessThreats } from "./severity.ts";
import { findThreats, type Threat } from "./threats.ts";
import { findUsages, type PackageUsage } from "./usages.ts";

/** Call it inside `store.write`. Returns the severities of the findings that it opened, and how many it closed. */
export function reconcile(store: Store, named: AdvisoryPackage, run?: number): { opened: Severity[]; closed: number } {
  const known = listPackageFindings(store, named);
  const result = { opened: [] as Severity[], closed: 0 };
  const threats = new Map<string, Threat[]>();
  function threatsAt(version: string): Threat[] {
    if (!threats.has(version)) threats.set(version, findThreats(store, { ...named, version }));
    return threats.get(version) as Threat[];
  }
  if (known.length === 0 && packageRevision(store, named) === 0) return result;

  const usages = findUsages(store, named);
  const kept = new Set<PackageFinding>();
  const replaced = new Map<PackageFinding, string>();
  for (const usage of usages) {
    const { ecosystem, name, version } = usage;
    const own = known.filter((row) => isAboutUsage(row, usage));
    for (const assessment of assessThreats(usage, threatsAt(version))) {
      const same = own.filter((other) => !kept.has(other) && hasAnyName(other, assessment.names));
      const isOutdated = ({ dismissedAsVulnerability }: PackageFinding): boolean =>
        Boolean(dismissedAsVulnerability) && assessment.kind === "malicious";
      const row = same.find((other) => !isOutdated(other));
      const id = row?.id ?? newId(store, usage, assessment.names);
      if (row) kept.add(row);
      for (const other of same.filter((other) => other !== row)) {
        const why = isOutdated(other)
          ? `Its advisory now reports malicious code: see ${id}.`
          : `It is the same vulnerability as ${id}, which now covers both.`;
        replaced.set(other, why);
      }
      const change = raiseFinding(store, toFinding(id, usage, assessment), { run });
      if (change === "opened" || change === "reopened") result.opened.push(assessment.severity);
      const [names, places] = [assessment.names, updatePlaces(row, usage.places)];
      if (Bun.deepEquals([names, places], [row?.names, row?.places])) continue;
      const sessionId = usage.session?.row ?? null;
      savePackageFinding(store, { findingId: id, ecosystem, name, version, sessionId, names, places });
      if (change === "unchanged") markFindingChanged(store, id);
    }
  }

  for (const row of known.filter((other) => !kept.has(other))) {
    if (replaced.has(row)) updatePackageFinding(store, row.id, { names: [] });
    const isStillUsed = usages.some((usage) => isAboutUsage(row, usage));
    if (closeFinding(store, row.id, replaced.get(row) ?? closingNote(row, isStillUsed))) result.closed++;
    const places = updatePlaces(row, []);
    if (!Bun.deepEquals(places, row.places)) updatePackageFinding(store, row.id, { places });
  }
  const versions = new Set([...usages, ...known].map(({ version }) => version));
  for (const version of versions)
    if (version !== "" && (known.length > 0 || threatsAt(version).length > 0))
      saveMatchedAdvisories(store, { ...named, version }, threatsAt(version));
  return result;
}

function isAboutUsage(row: PackageFinding, { version, session }: PackageUsage): boolean {
  return row.version === version && row.session === (session?.row ?? null);
}

function hasAnyName(row: PackageFinding, names: string[]): boolean {
  return row.names.some((name) => names.includes(name));
}

/**
 * The ID is derived from the CVE if there is one, so that it seldom depends on the order in which aliases were
 * imported.
 */
function newId(store: Store, usage: PackageUsage, names: string[]): string {
  const { session } = usage;
  const key = [packageId(usage), names.find((name) => name.startsWith("CVE-")) ?? names[0] ?? ""];
  for (let id: string; ; key.push("again")) {
    id = raisedFindingId(store, key, session && { runtime: session.runtime, session: session.id });
    // The ID is already in use if advisories have stopped being aliases, or a dismissed one has turned out to be
    // malware.
    if (!isRaised(store, id)) return id;
  }
}

function updatePlaces(row: PackageFinding | undefined, present: string[]): PackageLocations {
  const places: PackageLocations = { ...row?.places };
  for (const id of Object.keys(places)) places[id] ??= Date.now();
  for (const id of present) places[id] = null;
  return places;
}

function closingNote({ session }: PackageFinding, isStillUsed: boolean): string {
  if (isStillUsed) return "Its advisory was withdrawn, or no longer covers this version.";
  return session === null
    ? "No manifest lists this version any more."
    : "The call turned out not to have installed it.";
}
