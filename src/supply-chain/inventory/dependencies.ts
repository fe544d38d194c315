import { and, eq, isNull, sql } from "drizzle-orm";
import { incrementCounter, perStore, placeholders, type Store, tables } from "../../../db/mod.ts";
import { countStep } from "../../base/memory/mod.ts";
import { ProblemError } from "../../base/mod.ts";
import { redactIdentifier } from "../../base/redact/mod.ts";
import { entityId } from "../../ontology/mod.ts";
import { compressList } from "./compress-list.ts";
import { needsRenewal } from "./renewal.ts";

const { dependencies } = tables;

const ROWS_PER_PAGE = 1000;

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

const selects = perStore(({ db }) => {
  const { manifestId, ecosystem, name, version } = dependencies;
  const key = sql`(${ecosystem}, ${name}, ${version})`;
  const given = sql`(${sql.placeholder("ecosystem")}, ${sql.placeholder("name")}, ${sql.placeholder("version")})`;
  const inManifest = eq(manifestId, sql.placeholder("manifestId"));
  return {
    one: db
      .select()
      .from(dependencies)
      .where(and(inManifest, sql`${key} = ${given}`))
      .prepare(),
    openAfter: db
      .select()
      .from(dependencies)
      .where(and(inManifest, sql`${key} > ${given}`, isNull(dependencies.validTo)))
      .orderBy(ecosystem, name, version)
      .limit(ROWS_PER_PAGE)
      .prepare(),
  };
});

function* openRows(store: Store, manifestId: number): Generator<Row> {
  let last: Record<string, unknown> | undefined = { manifestId, ecosystem: "", name: "", version: "" };
  while (last) {
    const rows: (typeof dependencies.$inferSelect)[] = selects(store).openAfter.all(last);
    yield* rows;
    last = rows.at(-1);
  }
}

function dependencyKey({ ecosystem, name, version }: Pick<Dependency, "ecosystem" | "name" | "version">): string {
  return JSON.stringify([ecosystem, name, version]);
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
export function distinctDependencies(packages: Iterable<DeclaredPackage>): {
  valid: Iterable<Dependency>;
  count: number;
  invalidNames: string[];
} {
  const flags = new Map<string, Pick<Dependency, "dev" | "direct">>();
  const invalidNames: string[] = [];
  for (const declared of packages) {
    countStep();
    const normalised = normaliseDependency(declared);
    if (!normalised || redactIdentifier(normalised.name) !== normalised.name) {
      invalidNames.push(declared.name);
      continue;
    }
    const key = dependencyKey(normalised);
    const next = { dev: declared.dev ?? null, direct: declared.direct ?? null };
    // It is for development only if every mention says so, and direct if any does.
    const { dev, direct } = flags.get(key) ?? next;
    flags.set(key, { dev: dev && next.dev, direct: direct || next.direct });
  }
  const valid = flags.entries().map(([key, { dev, direct }]): Dependency => {
    const [ecosystem, name, version] = JSON.parse(key);
    return { ecosystem, name, version, dev, direct };
  });
  return { valid: compressList(valid), count: flags.size, invalidNames };
}

/** Makes `present` the manifest's current dependencies, and closes the others. Call it inside `store.write`. */
export function replaceDependencies(
  store: Store,
  manifest: number,
  { present, now }: { present: Iterable<Dependency>; now: number },
): { added: number; removed: number } {
  const write = (row: Row): void => {
    upsertDependency(store).run({ ...row, manifestId: manifest, revision: incrementCounter(store, "revision") });
  };
  // A row's times never go back, even if the clock does, because the ontology keeps whichever claim is later.
  const nextTime = (row: Row | undefined): number => Math.max(now, row?.validTo ?? 0, row?.lastSeen ?? 0);
  const keys = new Set(Iterator.from(present).map(dependencyKey));
  let [added, removed] = [0, 0];
  for (const row of openRows(store, manifest)) {
    countStep();
    if (keys.has(dependencyKey(row))) continue;
    write({ ...row, validTo: nextTime(row) });
    removed++;
  }
  keys.clear();

  for (const dependency of present) {
    countStep();
    const row = selects(store).one.get({ ...dependency, manifestId: manifest });
    const open = row?.validTo === null ? row : undefined;
    if (open && !needsRenewal(open, now) && open.dev === dependency.dev && open.direct === dependency.direct) continue;
    if (!open) added++;
    write({ ...dependency, validFrom: open?.validFrom ?? nextTime(row), lastSeen: nextTime(row), validTo: null });
  }
  return { added, removed };
}
