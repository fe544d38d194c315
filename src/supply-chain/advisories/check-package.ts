/** Looks up the advisories about one package, from its name as a person types it. */

import { eq } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { ProblemError, SecopsError, severityRank, UsageError } from "../../base/mod.ts";
import type { AdvisoryGroup } from "../../contracts/mod.ts";
import { parseId } from "../../ontology/mod.ts";
import { advisoriesAffecting } from "./affecting.ts";
import { advisoryGroup } from "./alias-group.ts";
import { findPackagesByName } from "./list.ts";
import type { VersionMatch } from "./match-version.ts";
import { type AdvisoryPackage, lookupEcosystem, normaliseEcosystem, normalisePackage } from "./package-names.ts";
import { respellStoredPackages } from "./respell-stored.ts";
import { VERSION_ORDERS } from "./versions/ecosystems.ts";

export interface CheckedPackage {
  name: string;
  version: string | null;
  /** Null when none was given, so that every ecosystem was searched. */
  ecosystem: string | null;
  /** One for each alias group, the most severe first. Withdrawn records are left out. */
  matches: (AdvisoryGroup & { ecosystem: string; certain: boolean; fixed: string | null })[];
}

const ACCEPTED_FORMS = "NAME@VERSION, NAME==VERSION, ECOSYSTEM:NAME@VERSION or a package URL";

function stripIdPrefix(typed: string): string {
  if (!/^pkg(?:ver)?:/i.test(typed)) return typed;
  try {
    return parseId(typed).id.replace(/^\w+:/, "");
  } catch (error) {
    throw error instanceof ProblemError ? new UsageError(`Cannot check "${typed}". ${error.message}`) : error;
  }
}

export function hasAdvisories({ db }: Store, ecosystem: string | null): boolean {
  const { advisoryPackages } = tables;
  const where = ecosystem === null ? undefined : eq(advisoryPackages.ecosystem, lookupEcosystem(ecosystem));
  return db.select({ name: advisoryPackages.name }).from(advisoryPackages).where(where).limit(1).get() !== undefined;
}

function findMatches(store: Store, named: AdvisoryPackage, version: string | null): CheckedPackage["matches"] {
  const groups = new Map<string | undefined, AdvisoryGroup & VersionMatch>();
  for (const { advisory, withdrawn, ...match } of advisoriesAffecting(store, { ...named, version })) {
    const group = withdrawn ? undefined : advisoryGroup(store, advisory);
    if (!group) continue;
    const known = groups.get(group.ids[0]);
    groups.set(group.ids[0], { ...group, ...match, ...known, certain: match.certain || known?.certain === true });
  }
  return [...groups.values()].map((match) => ({ ...match, ecosystem: named.ecosystem, fixed: match.fixed ?? null }));
}

/**
 * Throws if no advisories have been imported for the ecosystem, because an empty result would look like a clean one.
 */
export function checkPackage(store: Store, typed: string, given?: string): CheckedPackage {
  const text = stripIdPrefix(typed.trim());
  const [, whole = "", separator, version = null] = /^(.+?)(?:\s*(@|===?)\s*(.*))?$/.exec(text) ?? [];
  const [, prefix = "", rest = ""] = /^([^:]+):(.+)$/.exec(text) ?? [];
  // A colon need not follow an ecosystem: Maven's names contain one.
  const isPrefixed =
    prefix !== "" &&
    (VERSION_ORDERS.has(normaliseEcosystem(prefix)) || hasAdvisories(store, normaliseEcosystem(prefix)));
  if (isPrefixed && given === undefined) return checkPackage(store, rest, prefix);
  if (isPrefixed && normaliseEcosystem(prefix) === normaliseEcosystem(given ?? ""))
    return checkPackage(store, rest, given);

  const name = whole.replace(/\[.*\]$/, "");
  const word = given ?? (separator?.startsWith("=") ? "pypi" : undefined);
  const named = normalisePackage(word ?? "npm", name);
  if (!named || isPrefixed || /[<>=!]/.test(name))
    throw new UsageError(`Cannot check "${typed}": expected ${ACCEPTED_FORMS}`);
  if (/^(?:deb|apk)$/.test(named.ecosystem) && !named.name.includes("/")) {
    throw new UsageError(`Cannot check "${typed}": name its distribution, as in debian:${name} or alpine:${name}`);
  }
  const ecosystem = word === undefined ? null : named.ecosystem;
  if (!hasAdvisories(store, ecosystem)) {
    throw new SecopsError(`Nothing was checked: no advisories${word ? ` for ${ecosystem}` : ""} have been imported`);
  }
  respellStoredPackages(store);
  const rank = ({ severity }: AdvisoryGroup): number => (severity ? severityRank(severity) : -1);
  const matches = (ecosystem ? [named] : findPackagesByName(store, name))
    .flatMap((candidate) => findMatches(store, candidate, version))
    .sort((a, b) => rank(b) - rank(a));
  return { name: named.name, version: version || null, ecosystem, matches };
}
