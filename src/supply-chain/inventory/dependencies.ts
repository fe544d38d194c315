import { nextCount, type Store } from "../../../db/mod.ts";
import { ProblemError } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import { entityId } from "../../ontology/mod.ts";
import { needsRenewal } from "./renewal.ts";

/** A package as a manifest spells it. */
export interface DeclaredPackage {
  ecosystem: string;
  name: string;
  version?: string;
  dev?: boolean;
  direct?: boolean;
}

/** The same as the table holds it. */
export interface Dependency {
  ecosystem: string;
  name: string;
  version: string;
  dev: number | null;
  direct: number | null;
}

interface Row extends Dependency {
  validFrom: number;
  lastSeen: number;
  validTo: number | null;
}

const STORED = `
  SELECT ecosystem, name, version, dev, direct, valid_from AS validFrom, last_seen AS lastSeen, valid_to AS validTo
  FROM dependencies WHERE manifest_id = ?`;
const WRITE = `
  INSERT INTO dependencies (manifest_id, ecosystem, name, version, dev, direct, valid_from, last_seen, valid_to, revision)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET dev = excluded.dev, direct = excluded.direct, valid_from = excluded.valid_from,
    last_seen = excluded.last_seen, valid_to = excluded.valid_to, revision = excluded.revision`;

function dependencyKey({ ecosystem, name, version }: Dependency): string {
  return `${ecosystem} ${name} ${version}`;
}

/** The namespace and key of a valid ID. */
function splitEntityId(...parts: Parameters<typeof entityId>): [string, string] | undefined {
  try {
    const [, namespace = "", ...key] = entityId(...parts).split(":");
    return [namespace, key.join(":")];
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

/** As in the ontology's IDs. A version that is not exact counts as none; a name that no ID can hold gives undefined. */
export function normaliseDependency(
  declared: DeclaredPackage,
): Pick<Dependency, "ecosystem" | "name" | "version"> | undefined {
  const [ecosystem, name] = splitEntityId("package", declared.ecosystem, declared.name) ?? [];
  if (ecosystem === undefined || name === undefined) return undefined;
  const [, key] =
    (declared.version && splitEntityId("package_version", ecosystem, `${name}@${declared.version}`)) || [];
  return { ecosystem, name, version: key?.slice(name.length + 1) ?? "" };
}

function toFlag(given: boolean | undefined): number | null {
  return given === undefined ? null : Number(given);
}

/** Each package once, and the names that cannot be kept. */
export function distinctDependencies(packages: readonly DeclaredPackage[]): {
  kept: Dependency[];
  invalidNames: string[];
} {
  const kept = new Map<string, Dependency>();
  const invalidNames: string[] = [];
  for (const declared of packages) {
    const normalised = normaliseDependency(declared);
    if (!normalised || redact(normalised.name) !== normalised.name) {
      invalidNames.push(declared.name);
      continue;
    }
    const next = { ...normalised, dev: toFlag(declared.dev), direct: toFlag(declared.direct) };
    // It is for development only if every mention says so, and direct if any does.
    const { dev, direct } = kept.get(dependencyKey(next)) ?? next;
    kept.set(dependencyKey(next), { ...next, dev: dev && next.dev, direct: direct || next.direct });
  }
  return { kept: [...kept.values()], invalidNames };
}

/** Makes `present` a manifest's open dependencies. Call it inside `store.write`. */
export function replaceDependencies(
  store: Store,
  manifest: number,
  { present, now }: { present: Dependency[]; now: number },
): { added: number; removed: number } {
  const write = (row: Row): void => {
    const { ecosystem, name, version, dev, direct, validFrom, lastSeen, validTo } = row;
    const revision = nextCount(store, "revision");
    store.sqlite
      .query(WRITE)
      .run(manifest, ecosystem, name, version, dev, direct, validFrom, lastSeen, validTo, revision);
  };
  // A row's times never fall, whatever the clock does: the later claim must win in the ontology.
  const after = (row: Row | undefined): number => Math.max(now, row?.validTo ?? 0, row?.lastSeen ?? 0);
  const stored = Map.groupBy(store.sqlite.query<Row, [number]>(STORED).all(manifest), dependencyKey);
  const keys = new Set(present.map(dependencyKey));
  const gone = [...stored.values()].flat().filter((row) => row.validTo === null && !keys.has(dependencyKey(row)));
  for (const row of gone) write({ ...row, validTo: after(row) });

  let added = 0;
  for (const dependency of present) {
    const [row] = stored.get(dependencyKey(dependency)) ?? [];
    const open = row?.validTo === null ? row : undefined;
    if (open && !needsRenewal(open, now) && open.dev === dependency.dev && open.direct === dependency.direct) continue;
    if (!open) added++;
    write({ ...dependency, validFrom: open?.validFrom ?? after(row), lastSeen: after(row), validTo: null });
  }
  return { added, removed: gone.length };
}
