/** A generated supply chain and fleet, with three relationships for each entity and the hubs that real ones have. */
import {
  type EntityInput,
  type EntityType,
  ONTOLOGY_LIMITS,
  type RelationshipInput,
  SCHEMA_VERSION,
  type SyncBody,
} from "../src/contracts/mod.ts";

/** How many of every 100 entities have each type. */
const TYPE_SHARES = {
  package: 10,
  package_version: 35,
  artifact: 20,
  advisory: 5,
  repository: 3,
  asset: 1,
  finding: 25,
  owner: 1,
} as const;
export type Kind = keyof typeof TYPE_SHARES;
export const KINDS = Object.keys(TYPE_SHARES) as Kind[];

const SYLLABLES = "an bo ca de el fa gi ho in ja ko lu me no op pa qu re si tu ul vi wa xe yo zu".split(" ");

/** A well-spread 32-bit number for each pair, so that the graph is the same on every run and needs no memory. */
export function hashPair(a: number, b: number): number {
  let value = Math.imul(a + 1, 0x9e3779b1) ^ Math.imul(b + 1, 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 15), 0x2c1b3c6d);
  value = Math.imul(value ^ (value >>> 12), 0x297a2d39);
  return (value ^ (value >>> 15)) >>> 0;
}

function word(n: number, salt: number): string {
  return [0, 1, 2, 3].map((position) => SYLLABLES[hashPair(n, salt + position) % SYLLABLES.length]).join("");
}

function hex(n: number, salt: number, words: number): string {
  return Array.from({ length: words }, (_, position) =>
    hashPair(n, salt + position)
      .toString(16)
      .padStart(8, "0"),
  ).join("");
}

function packageName(n: number): string {
  return `${word(n, 0)}-${n.toString(36)}`;
}

export function countEntities(kind: Kind, entities: number): number {
  return Math.floor(entities / 100) * TYPE_SHARES[kind];
}

/** Returns the index of the package that a version belongs to. */
function packageIndex(version: number): number {
  return Math.floor((version * TYPE_SHARES.package) / TYPE_SHARES.package_version);
}

export function generateId(kind: Kind, n: number): string {
  const ids: Record<Kind, () => string> = {
    package: () => `pkg:npm:${packageName(n)}`,
    package_version: () => `pkgver:npm:${packageName(packageIndex(n))}@${n % 7}.${n % 11}.0`,
    artifact: () => `artifact:npm:${hex(n, 10, 8)}`,
    advisory: () => `advisory:osv:GHSA-${hex(n, 20, 1).toUpperCase()}-${n}`,
    repository: () => `repository:git:example/${word(n, 30)}-${n}`,
    asset: () => `asset:edge:${word(n, 40)}-${n}`,
    finding: () => `finding:svc:OCF-${hex(n, 50, 2).toUpperCase()}`,
    owner: () => `owner:svc:${word(n, 60)}-${n}`,
  };
  return ids[kind]();
}

function generateEntity(kind: Kind, n: number): EntityInput {
  const severity = ["LOW", "MEDIUM", "HIGH", "CRITICAL"][hashPair(n, 70) % 4];
  const details: Partial<Record<Kind, Partial<EntityInput>>> = {
    advisory: { properties: { severity, epss: (hashPair(n, 71) % 100) / 100 } },
    asset: { properties: { criticality: severity?.toLowerCase(), exposure: "internal" } },
    finding: {
      name: `Secret sent to ${word(n, 72)}.example.net`,
      properties: { severity, status: "open", outcome: "succeeded" },
    },
  };
  return { id: generateId(kind, n), type: kind as EntityType, source_record_id: String(n), ...details[kind] };
}

/** The relationships that come with one entity. They lead only to entities that were sent before it. */
function generateRelationships(kind: Kind, n: number, hundreds: number): RelationshipInput[] {
  const self = generateId(kind, n);
  // Cubing favours the earliest entities, which makes them hubs.
  const pick = (other: Kind, salt: number): string =>
    generateId(other, Math.floor((hashPair(n, salt) / 2 ** 32) ** 3 * hundreds * TYPE_SHARES[other]));
  const several = (count: number, make: (salt: number) => RelationshipInput): RelationshipInput[] =>
    Array.from({ length: count }, (_, index) => make(100 + index));
  switch (kind) {
    case "package_version":
      return [{ type: "PACKAGE_HAS_VERSION", from: generateId("package", packageIndex(n)), to: self }];
    case "artifact":
      return [
        { type: "VERSION_HAS_ARTIFACT", from: pick("package_version", 80), to: self },
        ...several(2, (salt) => ({ type: "ARTIFACT_DEPLOYED_TO_ASSET", from: self, to: pick("asset", salt) })),
      ];
    case "advisory":
      return several(4, (salt) => ({
        type: "VERSION_AFFECTED_BY_ADVISORY",
        from: pick("package_version", salt),
        to: self,
      }));
    case "repository":
      return several(45, (salt) => ({
        type: "REPOSITORY_DEPENDS_ON_VERSION",
        from: self,
        to: pick("package_version", salt),
      }));
    case "finding":
      // Two in five are on the first machine: 100,000 of them at a million entities.
      return [
        { type: "FINDING_ON_ASSET", from: self, to: n % 5 < 2 ? generateId("asset", 0) : pick("asset", 81) },
        { type: "FINDING_ON_VERSION", from: self, to: pick("package_version", 82) },
      ];
    default:
      return [];
  }
}

/** Sync bodies that add up to this many entities, each as full as the limit on relationships allows. */
export function* graphBatches(entities: number): Generator<SyncBody> {
  const empty = (): SyncBody => ({
    schema_version: SCHEMA_VERSION,
    workspace: "default",
    source: "bench",
    entities: [],
    relationships: [],
  });
  let body = empty();
  for (let hundred = 0; hundred < Math.floor(entities / 100); hundred++) {
    const added = KINDS.flatMap((kind) =>
      Array.from({ length: TYPE_SHARES[kind] }, (_, index) => [kind, hundred * TYPE_SHARES[kind] + index] as const),
    );
    const relationships = added.flatMap(([kind, n]) => generateRelationships(kind, n, hundred + 1));
    relationships.push({
      type: "OWNED_BY",
      from: generateId("asset", hundred),
      to: generateId("owner", hashPair(hundred, 90) % (hundred + 1)),
    });
    if (body.relationships.length + relationships.length > ONTOLOGY_LIMITS.batch.relationships) {
      yield body;
      body = empty();
    }
    body.entities.push(...added.map(([kind, n]) => generateEntity(kind, n)));
    body.relationships.push(...relationships);
  }
  yield body;
}
