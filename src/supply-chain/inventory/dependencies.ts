import { eq, sql } from "drizzle-orm";
import { incrementCounter, perStore, placeholders, type Store, tables } from "../../../db/mod.ts";
import { ProblemError } from "../../base/mod.ts";
import { redactIdentifier } from "../../base/redact/mod.ts";
import { entityId } from "../../ontology/mod.ts";
import { countStep } from "../parsing/mod.ts";
import { needsRenewal } from "./renewal.ts";

const { dependencies } = tables;

/** A package as a manifest spells it. */
export interface DeclaredPackage {
  ecosystem: string;
  name: string;
  version?: string;
  dev?: boolean;
  direct?: boolean;
}

/** A package as the `dependencies` table stores it. */
export interface Dependency {
  ecosystem: string;
  name: string;
  version: string;
  dev: boolean | null;
  direct: boolean | null;
}

interface Row extends Dependency {
  validFrom: number;
  lastSeen: number;
  validTo: number | null;
}

const upsertDependency = perStore(({ db }) => {
  const { manifestId, ecosystem, name, version } = dependencies;
  // Inside `sql`, a placeholder bypasses the column's conversion, which would store an unknown flag as false.
  const value = (field: string) => sql`${sql.placeholder(field)}`;
  const set = {
    ...{ dev: value("dev"), direct: value("direct"), revision: value("revision") },
    ...{ validFrom: value("validFrom"), lastSeen: value("lastSeen"), validTo: value("validTo") },
  };
  return db
    .insert(dependencies)
    .values({ ...placeholders("manifestId", "ecosystem", "name", "version"), ...set })
    .onConflictDoUpdate({ target: [manifestId, ecosystem, name, version], set })
    .prepare();
});

function dependencyKey({ ecosystem, name, version }: Dependency): string {
  return `${ecosystem} ${name} ${version}`;
}

/** The namespace and key of the ontology ID with these parts, or undefined if that ID is not valid. */
function splitEntityId(...parts: Parameters<typeof entityId>): [string, string] | undefined {
  try {
    const [, namespace = "", ...key] = entityId(...parts).split(":");
    return [namespace, key.join(":")];
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

/**
 * Spells a package as in the ontology's IDs. A version that is not exact becomes empty. Undefined if the name is not
 * valid in an ID.
 */
export function normaliseDependency(
  declared: DeclaredPackage,
): Pick<Dependency, "ecosystem" | "name" | "version"> | undefined {
  const [ecosystem, name] = splitEntityId("package", declared.ecosystem, declared.name) ?? [];
  if (ecosystem === undefined || name === undefined) return undefined;
  const [, key] =
    (declared.version && splitEntityId("package_version", ecosystem, `${name}@${declared.version}`)) || [];
  return { ecosystem, name, version: key?.slice(name.length + 1) ?? "" };
}

/** Merges repeated packages, and separates out the names that are invalid or look like a secret. */
export function distinctDependencies(packages: readonly DeclaredPackage[]): {
  valid: Dependency[];
  invalidNames: string[];
} {
  const valid = new Map<string, Dependency>();
  const invalidNames: string[] = [];
  for (const declared of packages) {
    countStep();
    const normalised = normaliseDependency(declared);
    if (!normalised || redactIdentifier(normalised.name) !== normalised.name) {
      invalidNames.push(declared.name);
      continue;
    }
    const next = { ...normalised, dev: declared.dev ?? null, direct: declared.direct ?? null };
    // It is for development only if every mention says so, and direct if any does.
    const { dev, direct } = valid.get(dependencyKey(next)) ?? next;
    valid.set(dependencyKey(next), { ...next, dev: dev && next.dev, direct: direct || next.direct });
  }
  return { valid: [...valid.values()], invalidNames };
}

/** Makes `present` the manifest's current dependencies, and closes the others. Call it inside `store.write`. */
export function replaceDependencies(
  store: Store,
  manifest: number,
  { present, now }: { present: Dependency[]; now: number },
): { added: number; removed: number } {
  const write = (row: Row): void => {
    countStep();
    upsertDependency(store).run({ ...row, manifestId: manifest, revision: incrementCounter(store, "revision") });
  };
  // A row's times never go back, even if the clock does, because the ontology keeps whichever claim is later.
  const nextTime = (row: Row | undefined): number => Math.max(now, row?.validTo ?? 0, row?.lastSeen ?? 0);
  const rows: Row[] = store.db.select().from(dependencies).where(eq(dependencies.manifestId, manifest)).all();
  const stored = new Map(rows.map((row) => [dependencyKey(row), row]));
  const keys = new Set(present.map(dependencyKey));
  const gone = rows.filter((row) => row.validTo === null && !keys.has(dependencyKey(row)));
  for (const row of gone) write({ ...row, validTo: nextTime(row) });

  let added = 0;
  for (const dependency of present) {
    const row = stored.get(dependencyKey(dependency));
    const open = row?.validTo === null ? row : undefined;
    if (open && !needsRenewal(open, now) && open.dev === dependency.dev && open.direct === dependency.direct) continue;
    if (!open) added++;
    write({ ...dependency, validFrom: open?.validFrom ?? nextTime(row), lastSeen: nextTime(row), validTo: null });
  }
  return { added, removed: gone.length };
}
