import type { Store } from "../../../../db/mod.ts";
import type { AdvisoryDetail, DeniedPackage } from "../../../contracts/mod.ts";
import { isSameValue, itemValue } from "../../../detection/rules/mod.ts";
import { type ParsedId, parseId } from "../../../ontology/mod.ts";
import { advisoriesAffecting, advisoryGroup, readAdvisory } from "../../../supply-chain/mod.ts";
import type { Executor, Surroundings } from "../executor.ts";
import { ontologyOf } from "../graph.ts";
import { OutOfReach, refuse } from "../refusal.ts";
import { approvedItem, type Edits, policyExecutor } from "./edits.ts";

type Denied = Omit<DeniedPackage, "since">;
type Affected = AdvisoryDetail["affected"][number];

interface Denial {
  name: string;
  entities: string[];
  packages: Denied[];
}

/** Those whose installs the analyser sees. */
const ECOSYSTEMS = ["npm", "pypi", "cargo", "gem", "golang", "composer", "system", "skill", "plugin"];
const FORMS = "npm:name, npm:name@version, a package URL, a package's or a version's ID, or an advisory's ID";
const VERSIONS_SHOWN = 12;
const KNOWN_VERSIONS = `SELECT version FROM dependencies WHERE ecosystem = ?1 AND name = ?2 AND version <> ''
  UNION SELECT version FROM installs WHERE ecosystem = ?1 AND name = ?2 AND version <> ''
  UNION SELECT version FROM releases WHERE ecosystem = ?1 AND name = ?2`;

function idOf(target: string): ParsedId {
  if (/^pkg(?:ver)?:/i.test(target)) return parseId(target);
  if (!/^[\w.]+:(?:@?[\w.-])[^:]*$/.test(target)) throw refuse(`Cannot deny "${target}": expected ${FORMS}`);
  const spec = target.replace(/===?/, "@");
  return parseId(`${/[^:]@/.test(spec) ? "pkgver" : "pkg"}:${spec}`);
}

function ofPackage(target: string): Denial {
  const { id, type, key } = idOf(target);
  const ecosystem = id.split(":")[1] ?? "";
  if (!ECOSYSTEMS.includes(ecosystem)) {
    throw new OutOfReach(`deny ${id}`, `installs are seen only for ${ECOSYSTEMS.join(", ")}`);
  }
  const at = type === "package" ? key.length : key.lastIndexOf("@");
  const name = key.slice(0, at);
  if (!/^[\w@][\w@./+~-]*$/.test(name))
    throw refuse(`Cannot deny "${target}": name one package, and at most one exact version`);
  const versions = type === "package" ? undefined : [key.slice(at + 1)];
  return { name: id, entities: [id], packages: [{ ecosystem, name, versions }] };
}

function coversAll({ ranges }: Affected): boolean {
  return ranges.some(({ events }) => events.length === 1 && events[0]?.introduced === "0");
}

/** The versions that a record lists, and those in its ranges that it, the inventory, an install or release watch names. */
function affectedOf(store: Store, advisory: string, entry: Affected): Denied {
  const { ecosystem, name } = entry;
  if (coversAll(entry)) return { ecosystem, name };
  const known = store.sqlite.query<{ version: string }, [string, string]>(KNOWN_VERSIONS).all(ecosystem, name);
  const bounds = entry.ranges.flatMap(({ events }) => events.flatMap(Object.values)).filter((bound) => bound !== "0");
  const inRange = [...bounds, ...known.map(({ version }) => version)].filter((version) =>
    advisoriesAffecting(store, { ecosystem, name, version }).some((hit) => hit.advisory === advisory && hit.certain),
  );
  return { ecosystem, name, versions: [...entry.versions, ...inRange] };
}

function ofAdvisory(store: Store, target: string): Denial {
  const name = target.replace(/^(?:advisory|vulnerability):[^:]+:/i, "").toUpperCase();
  const group = advisoryGroup(store, name);
  if (!group) throw new OutOfReach(`deny "${target}"`, `there is no such advisory in the store. Expected ${FORMS}`);
  if (group.withdrawn) throw refuse(`Cannot deny ${name}: it is withdrawn`);
  const entries = group.ids
    .map((id) => readAdvisory(store, id))
    .filter(({ withdrawn }) => !withdrawn)
    .flatMap(({ id, affected }) =>
      affected.filter(({ ecosystem }) => ECOSYSTEMS.includes(ecosystem)).map((entry) => affectedOf(store, id, entry)),
    );
  const packages = [...Map.groupBy(entries, ({ ecosystem, name }) => `${ecosystem}:${name}`).values()]
    .flatMap((same): Denied[] => {
      const whole = same.find(({ versions }) => !versions);
      const versions = [...new Set(same.flatMap((entry) => entry.versions ?? []))];
      return whole ? [whole] : same.slice(0, 1).map((first) => ({ ...first, versions }));
    })
    .filter(({ versions }) => versions?.length !== 0);
  if (packages.length === 0) {
    throw new OutOfReach(
      `deny ${name}`,
      "no affected version is known of a package that agents install. Deny the package",
    );
  }
  return { name, entities: target.includes(":") ? [parseId(target).id] : [], packages };
}

function inWords({ ecosystem, name, versions }: Denied): string {
  if (!versions) return `every version of ${ecosystem}:${name}`;
  const more = versions.length > VERSIONS_SHOWN ? ` and ${versions.length - VERSIONS_SHOWN} more` : "";
  return `${ecosystem}:${name} ${versions.slice(0, VERSIONS_SHOWN).join(", ")}${more}`;
}

const denial = policyExecutor({
  kind: "deny_package",
  class: "customer_control_change",
  summary: "Deny agents a package. The target is npm:name, a version, a package URL, or an advisory's ID",
  parameters: {},
  draft({ target }, { store, loaded }) {
    const isAdvisory = /^(?:advisory:|vulnerability:|[a-z]+-[\w:-]+$)/i.test(target);
    const { name, entities, packages } = isAdvisory ? ofAdvisory(store, target) : ofPackage(target);
    const item = approvedItem("denied_packages", name, { packages });
    const present = itemValue(loaded.items, item);
    if (present && isSameValue({ packages: present.packages }, item.value)) {
      throw refuse(`Cannot deny ${name}: it is denied already`);
    }
    const pinned = packages.some(({ versions }) => versions) ? ", by naming such a version" : "";
    return {
      target: name,
      summary: `Deny agents ${isAdvisory ? "the known versions affected by " : ""}${name}`,
      steps: [
        ...packages.map((denied) => `Put ${inWords(denied)} on the deny list`),
        `Report an agent that installs one from now on${pinned}. Nothing is uninstalled`,
      ],
      rollback: [present ? `Put the earlier denial of ${name} back` : `Take ${name} off the deny list`],
      warnings: [],
      entities,
      items: [item],
    };
  },
});

/** A dependency stands for the version that it resolves to, or else for its package. */
async function resolved(target: string, around: Surroundings): Promise<string> {
  if (!/^dependency:/i.test(target)) return target;
  const { nodes } = await ontologyOf(around).neighbors(target, {});
  const named = nodes.find(({ type }) => type === "package_version") ?? nodes.find(({ type }) => type === "package");
  if (!named) throw new OutOfReach(`deny ${target}`, "the package that it resolves to is not known");
  return named.id;
}

export const denyPackage: Executor<Edits> = {
  ...denial,
  plan: async (request, around) => denial.plan({ ...request, target: await resolved(request.target, around) }, around),
};
