/** Makes one package's findings agree with who has it and what is known against it. */
import { nextCount, type Store } from "../../../db/mod.ts";
import type { Severity } from "../../base/mod.ts";
import { closeFinding, isRaised, raisedId, raiseFinding } from "../../findings/mod.ts";
import { type AdvisoryPackage, packageRevision } from "../advisories/mod.ts";
import { toFinding } from "./finding-text.ts";
import { saveMatchedAdvisories } from "./matched-advisories.ts";
import { assessThreats } from "./severity.ts";
import { findThreats, type Threat } from "./threats.ts";
import { findUsages, type PackageUsage, packageId } from "./usages.ts";

/** Each with when it ceased to have the package. */
export type Places = Record<string, number | null>;

interface Known {
  id: string;
  version: string;
  session: number | null;
  names: string;
  places: string;
  /** It was closed or dismissed as a mere vulnerability, which says nothing about malware. */
  dismissedAsVulnerability: number;
}

// When two findings turn out to be one, the one that stays is the first: one with a verdict, a standing one, a triaged one, the older.
const KNOWN = `
  SELECT f.id, p.version, p.session_id AS session, p.names, p.places,
    (f.status = 'closed' OR f.disposition NOT IN ('unreviewed', 'true_positive'))
      AND NOT EXISTS (SELECT 1 FROM finding_rules WHERE finding_id = f.id AND rule LIKE '%malicious%') AS dismissedAsVulnerability
  FROM package_findings p JOIN findings f ON f.id = p.finding_id JOIN raised_findings r ON r.finding_id = f.id
  WHERE p.ecosystem = ? AND p.name = ?
  ORDER BY f.disposition = 'unreviewed', r.digest IS NULL, f.status = 'open', f.rowid`;
const REMEMBER = `
  INSERT INTO package_findings (finding_id, ecosystem, name, version, session_id, names, places) VALUES (?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET names = excluded.names, places = excluded.places`;
const LEAVE = "UPDATE package_findings SET places = ?2 WHERE finding_id = ?1 AND places <> ?2";
const REVISE = "UPDATE findings SET revision = ? WHERE id = ?";
const FORGET = "UPDATE package_findings SET names = '[]' WHERE finding_id = ?";

/** Call it inside `store.write`. Returns the severities of the findings that it opened, and how many it closed. */
export function reconcile(store: Store, named: AdvisoryPackage, run?: number): { opened: Severity[]; closed: number } {
  const { sqlite } = store;
  const known = sqlite.query<Known, [string, string]>(KNOWN).all(named.ecosystem, named.name);
  const result = { opened: [] as Severity[], closed: 0 };
  const threats = new Map<string, Threat[]>();
  function threatsAt(version: string): Threat[] {
    if (!threats.has(version)) threats.set(version, findThreats(store, { ...named, version }));
    return threats.get(version) as Threat[];
  }
  if (known.length === 0 && packageRevision(store, named) === 0) return result;

  const usages = findUsages(store, named);
  const kept = new Set<Known>();
  const replaced = new Map<Known, string>();
  for (const usage of usages) {
    const { ecosystem, name, version } = usage;
    const own = known.filter((row) => isAboutUsage(row, usage));
    for (const assessment of assessThreats(usage, threatsAt(version))) {
      const same = own.filter((other) => !kept.has(other) && hasAnyName(other, assessment.names));
      const isOutdated = ({ dismissedAsVulnerability }: Known): boolean =>
        Boolean(dismissedAsVulnerability) && assessment.kind === "malicious";
      const row = same.find((other) => !isOutdated(other));
      const id = row?.id ?? newId(store, usage, assessment.names);
      if (row) kept.add(row);
      for (const other of same.filter((other) => other !== row)) {
        const why = isOutdated(other)
          ? `Its advisory now reports malicious code: see ${id}.`
          : `Its advisory is an alias of that of ${id}, which stands for both.`;
        replaced.set(other, why);
      }
      const change = raiseFinding(store, toFinding(id, usage, assessment), { run });
      if (change === "opened" || change === "reopened") result.opened.push(assessment.severity);
      const [names, places] = [JSON.stringify(assessment.names), updatePlaces(row, usage.places)];
      if (names === row?.names && places === row.places) continue;
      sqlite.query(REMEMBER).run(id, ecosystem, name, version, usage.session?.row ?? null, names, places);
      if (change === "unchanged") sqlite.query(REVISE).run(nextCount(store, "revision"), id);
    }
  }

  for (const row of known.filter((other) => !kept.has(other))) {
    if (replaced.has(row)) sqlite.query(FORGET).run(row.id);
    const held = usages.some((usage) => isAboutUsage(row, usage));
    if (closeFinding(store, row.id, replaced.get(row) ?? closingNote(row, held))) result.closed++;
    sqlite.query(LEAVE).run(row.id, updatePlaces(row, []));
  }
  const versions = new Set([...usages, ...known].map(({ version }) => version));
  for (const version of versions)
    if (version !== "" && (known.length > 0 || threatsAt(version).length > 0))
      saveMatchedAdvisories(store, { ...named, version }, threatsAt(version));
  return result;
}

function isAboutUsage(row: Known, { version, session }: PackageUsage): boolean {
  return row.version === version && row.session === (session?.row ?? null);
}

function hasAnyName(row: Known, names: string[]): boolean {
  return (JSON.parse(row.names) as string[]).some((name) => names.includes(name));
}

/** From the CVE where there is one, so that the order in which aliases arrive seldom shows. */
function newId(store: Store, usage: PackageUsage, names: string[]): string {
  const { session } = usage;
  const key = [packageId(usage), names.find((name) => name.startsWith("CVE-")) ?? names[0] ?? ""];
  for (let id: string; ; key.push("again")) {
    id = raisedId(store, key, session && { runtime: session.runtime, session: session.id });
    // Taken when advisories that were aliases have parted, or a dismissed one has turned out malicious.
    if (!isRaised(store, id)) return id;
  }
}

function updatePlaces(row: Known | undefined, present: string[]): string {
  const places: Places = JSON.parse(row?.places ?? "{}");
  for (const id of Object.keys(places)) places[id] ??= Date.now();
  for (const id of present) places[id] = null;
  return JSON.stringify(places);
}

function closingNote({ session }: Known, held: boolean): string {
  if (held) return "Its advisory was withdrawn, or no longer covers this version.";
  return session === null
    ? "No manifest lists this version any more."
    : "The call turned out not to have installed it.";
}
