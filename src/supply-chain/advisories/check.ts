/** What is known against one package, as a person names it. */
import type { Store } from "../../../db/mod.ts";
import { ProblemError, SecopsError, severityRank, UsageError } from "../../base/mod.ts";
import type { AdvisoryGroup } from "../../contracts/mod.ts";
import { parseId } from "../../ontology/mod.ts";
import { advisoriesAffecting } from "./affecting.ts";
import { advisoryGroup } from "./group.ts";
import { packagesCalled } from "./list.ts";
import { type AdvisoryPackage, ecosystemNamed, packageNamed } from "./package-key.ts";
import type { Verdict } from "./ranges.ts";
import { ORDERS } from "./versions/ecosystems.ts";

export interface CheckedPackage {
  name: string;
  version: string | null;
  /** Null when none was given, so that every ecosystem was searched. */
  ecosystem: string | null;
  /** One for each alias group, the worst first. Withdrawn records are left out. */
  matches: (AdvisoryGroup & { ecosystem: string; certain: boolean; fixed: string | null })[];
}

const FORMS = "NAME@VERSION, NAME==VERSION, ECOSYSTEM:NAME@VERSION or a package URL";

function unprefixed(typed: string): string {
  if (!/^pkg(?:ver)?:/i.test(typed)) return typed;
  try {
    return parseId(typed).id.replace(/^\w+:/, "");
  } catch (error) {
    throw error instanceof ProblemError ? new UsageError(`Cannot check "${typed}". ${error.message}`) : error;
  }
}

function holdsAny({ sqlite }: Store, ecosystem: string | null): boolean {
  return (
    sqlite.query("SELECT 1 FROM advisory_packages WHERE ?1 IS NULL OR ecosystem = ?1 LIMIT 1").get(ecosystem) !== null
  );
}

function matchesOf(store: Store, named: AdvisoryPackage, version: string | null): CheckedPackage["matches"] {
  const groups = new Map<string | undefined, AdvisoryGroup & Verdict>();
  for (const { advisory, withdrawn, ...verdict } of advisoriesAffecting(store, { ...named, version })) {
    const group = withdrawn ? undefined : advisoryGroup(store, advisory);
    if (!group) continue;
    const known = groups.get(group.ids[0]);
    groups.set(group.ids[0], { ...group, ...verdict, ...known, certain: verdict.certain || known?.certain === true });
  }
  return [...groups.values()].map((match) => ({ ...match, ecosystem: named.ecosystem, fixed: match.fixed ?? null }));
}

/** Throws when there is nothing to check against, which must not pass for a clean result. */
export function checkPackage(store: Store, typed: string, given?: string): CheckedPackage {
  const text = unprefixed(typed.trim());
  const [, whole = "", separator, version = null] = /^(.+?)(?:\s*(@|===?)\s*(.*))?$/.exec(text) ?? [];
  const [, prefix = "", rest = ""] = /^([^:]+):(.+)$/.exec(text) ?? [];
  // Maven's names have a colon of their own.
  const isPrefixed = prefix !== "" && (ORDERS.has(ecosystemNamed(prefix)) || holdsAny(store, ecosystemNamed(prefix)));
  if (isPrefixed && given === undefined) return checkPackage(store, rest, prefix);
  if (isPrefixed && ecosystemNamed(prefix) === ecosystemNamed(given ?? "")) return checkPackage(store, rest, given);

  const name = whole.replace(/\[.*\]$/, "");
  const word = given ?? (separator?.startsWith("=") ? "pypi" : undefined);
  const named = packageNamed(word ?? "npm", name);
  if (!named || isPrefixed || /[<>=!]/.test(name)) throw new UsageError(`Cannot check "${typed}": expected ${FORMS}`);
  if (/^(?:deb|apk)$/.test(named.ecosystem) && !named.name.includes("/")) {
    throw new UsageError(`Cannot check "${typed}": name its distribution, as in debian:${name} or alpine:${name}`);
  }
  const ecosystem = word === undefined ? null : named.ecosystem;
  if (!holdsAny(store, ecosystem)) {
    throw new SecopsError(`Nothing was checked: no advisories${word ? ` for ${ecosystem}` : ""} have been imported`);
  }
  const rank = ({ severity }: AdvisoryGroup): number => (severity ? severityRank(severity) : -1);
  const matches = (ecosystem ? [named] : packagesCalled(store, name))
    .flatMap((held) => matchesOf(store, held, version))
    .sort((a, b) => rank(b) - rank(a));
  return { name: named.name, version: version || null, ecosystem, matches };
}
