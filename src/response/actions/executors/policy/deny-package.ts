import { and, eq, ne } from "drizzle-orm";
import { type Store, tables } from "../../../../../db/mod.ts";
import type { AdvisoryDetail, DeniedPackage } from "../../../../contracts/mod.ts";
import { findItemValue, isSameValue } from "../../../../detection/rules/mod.ts";
import { type ParsedId, parseId } from "../../../../ontology/mod.ts";
import { advisoriesAffecting, advisoryGroup, readAdvisory } from "../../../../supply-chain/mod.ts";
import { invalidRequest, NotAutomatableError } from "../../errors.ts";
import type { Executor, ExecutorContext } from "../../executor.ts";
import { openOntology } from "../../ontology.ts";
import { withManualFallback } from "../manual-task.ts";
import { approvedItem, type PolicyEdits, policyExecutor } from "./policy-executor.ts";

type Denied = Omit<DeniedPackage, "since">;
type Affected = AdvisoryDetail["affected"][number];

interface Denial {
  name: string;
  entities: string[];
  packages: Denied[];
}

/** The ecosystems whose installs the analyser recognises. */
const ECOSYSTEMS = ["npm", "pypi", "cargo", "gem", "golang", "composer", "system", "skill", "plugin"];
const TARGET_FORMS = "npm:name, npm:name@version, a package URL, a package's or a version's ID, or an advisory's ID";
const VERSIONS_SHOWN = 12;

function parsePackageTarget(target: string): ParsedId {
  if (/^pkg(?:ver)?:/i.test(target)) return parseId(target);
  if (!/^[\w.]+:(?:@?[\w.-])[^:]*$/.test(target))
    throw invalidRequest(`Cannot deny "${target}": expected ${TARGET_FORMS}`);
  const spec = target.replace(/===?/, "@");
  return parseId(`${/[^:]@/.test(spec) ? "pkgver" : "pkg"}:${spec}`);
}

function denialForPackage(target: string): Denial {
  const { id, type, key } = parsePackageTarget(target);
  const ecosystem = id.split(":")[1] ?? "";
  if (!ECOSYSTEMS.includes(ecosystem)) {
    throw new NotAutomatableError(`deny ${id}`, `installs are seen only for ${ECOSYSTEMS.join(", ")}`);
  }
  const at = type === "package" ? key.length : key.lastIndexOf("@");
  const name = key.slice(0, at);
  if (!/^[\w@][\w@./+~-]*$/.test(name))
    throw invalidRequest(`Cannot deny "${target}": name one package, and at most one exact version`);
  const versions = type === "package" ? undefined : [key.slice(at + 1)];
  return { name: id, entities: [id], packages: [{ ecosystem, name, versions }] };
}

function affectsEveryVersion({ ranges }: Affected): boolean {
  return ranges.some(({ events }) => events.length === 1 && events[0]?.introduced === "0");
}

/** The versions of a package that the inventory, an agent's install or the release watch has seen. */
function knownVersions({ db }: Store, { ecosystem, name }: Affected): string[] {
  const { dependencies, installs, releases } = tables;
  const versionsIn = (table: typeof dependencies | typeof installs | typeof releases) =>
    db
      .select({ version: table.version })
      .from(table)
      .where(and(eq(table.ecosystem, ecosystem), eq(table.name, name), ne(table.version, "")));
  const rows = versionsIn(dependencies).union(versionsIn(installs)).union(versionsIn(releases)).all();
  return rows.map(({ version }) => version);
}

/**
 * The deny list takes no ranges. So this gives the versions that the advisory lists, plus each known version in its
 * ranges.
 */
function knownAffectedVersions(store: Store, advisory: string, entry: Affected): Denied {
  const { ecosystem, name } = entry;
  if (affectsEveryVersion(entry)) return { ecosystem, name };
  const bounds = entry.ranges.flatMap(({ events }) => events.flatMap(Object.values)).filter((bound) => bound !== "0");
  const inRange = [...bounds, ...knownVersions(store, entry)].filter((version) =>
    advisoriesAffecting(store, { ecosystem, name, version }).some((hit) => hit.advisory === advisory && hit.certain),
  );
  return { ecosystem, name, versions: [...entry.versions, ...inRange] };
}

function denialForAdvisory(store: Store, target: string): Denial {
  const name = target.replace(/^(?:advisory|vulnerability):[^:]+:/i, "").toUpperCase();
  const group = advisoryGroup(store, name);
  if (!group)
    throw new NotAutomatableError(
      `deny "${target}"`,
      `there is no such advisory in the store. Expected ${TARGET_FORMS}`,
    );
  if (group.withdrawn) throw invalidRequest(`Cannot deny ${name}: it is withdrawn`);
  const entries = group.ids
    .map((id) => readAdvisory(store, id))
    .filter(({ withdrawn }) => !withdrawn)
    .flatMap(({ id, affected }) =>
      affected
        .filter(({ ecosystem }) => ECOSYSTEMS.includes(ecosystem))
        .map((entry) => knownAffectedVersions(store, id, entry)),
    );
  const packages = [...Map.groupBy(entries, ({ ecosystem, name }) => `${ecosystem}:${name}`).values()]
    .flatMap((same): Denied[] => {
      const whole = same.find(({ versions }) => !versions);
      const versions = [...new Set(same.flatMap((entry) => entry.versions ?? []))];
      return whole ? [whole] : same.slice(0, 1).map((first) => ({ ...first, versions }));
    })
    .filter(({ versions }) => versions?.length !== 0);
  if (packages.length === 0) {
    throw new NotAutomatableError(
      `deny ${name}`,
      "it names no known version whose install a scan would see. Deny the package",
    );
  }
  return { name, entities: target.includes(":") ? [parseId(target).id] : [], packages };
}

function describeDenied({ ecosystem, name, versions }: Denied): string {
  if (!versions) return `every version of ${ecosystem}:${name}`;
  const more = versions.length > VERSIONS_SHOWN ? ` and ${versions.length - VERSIONS_SHOWN} more` : "";
  return `${ecosystem}:${name} ${versions.slice(0, VERSIONS_SHOWN).join(", ")}${more}`;
}

const policyEdit = policyExecutor({
  kind: "deny_package",
  class: "customer_control_change",
  summary:
    "Add a package to the deny list. The target is a name such as npm:left-pad, with or without a version, a package URL, or an advisory's ID",
  parameters: {},
  draft({ target }, { store, loaded }) {
    const isAdvisory = /^(?:advisory:|vulnerability:|[a-z]+-[\w:-]+$)/i.test(target);
    const { name, entities, packages } = isAdvisory ? denialForAdvisory(store, target) : denialForPackage(target);
    const item = approvedItem("denied_packages", name, { packages });
    const present = findItemValue(loaded.items, item);
    if (present && isSameValue({ packages: present.packages }, item.value)) {
      throw invalidRequest(`Cannot deny ${name}: it is denied already`);
    }
    const pinned = packages.some(({ versions }) => versions) ? ", by naming such a version" : "";
    return {
      target: name,
      summary: `Deny agents ${isAdvisory ? "the known versions affected by " : ""}${name}`,
      steps: [
        ...packages.map((denied) => `Put ${describeDenied(denied)} on the deny list`),
        `Report an agent that installs one from now on${pinned}. Nothing is uninstalled`,
      ],
      rollback: [present ? `Put the earlier denial of ${name} back` : `Take ${name} off the deny list`],
      warnings: [],
      entities,
      items: [item],
    };
  },
});

/** Replaces a `dependency:` target with the version that it resolves to, or else with its package. */
async function resolveDependency(target: string, context: ExecutorContext): Promise<string> {
  if (!/^dependency:/i.test(target)) return target;
  const { nodes } = await openOntology(context).neighbors(target, {});
  const named = nodes.find(({ type }) => type === "package_version") ?? nodes.find(({ type }) => type === "package");
  if (!named) throw new NotAutomatableError(`deny ${target}`, "the package that it resolves to is not known");
  return named.id;
}

const addToDenyList: Executor<PolicyEdits> = {
  ...policyEdit,
  plan: async (request, context) =>
    policyEdit.plan({ ...request, target: await resolveDependency(request.target, context) }, context),
};

export const denyPackage = withManualFallback(addToDenyList, (id) => `Stop further installs of what ${id} names`);
