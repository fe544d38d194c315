/** Batches that cost a database the most. */
import {
  ENTITY_TYPES,
  type EntityType,
  ONTOLOGY_LIMITS,
  RELATIONSHIPS,
  type RelationshipRule,
  type SyncBody,
} from "../../../src/contracts/mod.ts";
import { entityId } from "../../../src/ontology/mod.ts";

type Records = Partial<SyncBody>;

const BATCH_LIMITS = ONTOLOGY_LIMITS.batch;

function times<T>(length: number, make: (n: number) => T): T[] {
  return Array.from({ length }, (_, n) => make(n));
}

/** Every list at its limit, and so every statement in use. */
export function largestBatch(): Records {
  const type = "FINDING_ON_ASSET";
  const [asset, finding] = [(n: number) => `asset:big:${n}`, "finding:big:0"];
  return {
    entities: [
      { id: finding, type: "finding" },
      ...times(BATCH_LIMITS.entities - 1, (n) => ({ id: asset(n), type: "asset", aliases: [`host-${n}`] })),
    ],
    relationships: times(BATCH_LIMITS.relationships, (n) => ({ type, from: finding, to: asset(n) })),
    evidence: times(BATCH_LIMITS.evidence, (n) => ({
      entity_id: asset(n),
      locator: "here",
      summary: "x ".repeat(250),
    })),
    events: times(BATCH_LIMITS.events, (n) => ({ entity_id: asset(n), summary: "y ".repeat(250) })),
    merges: times(BATCH_LIMITS.merges, (n) => ({ from: asset(n + 1), into: n < 499 ? asset(n) : null })),
    withdrawals: times(BATCH_LIMITS.withdrawals, (n) => ({ type, from: `finding:gone:${n}`, to: asset(0) })),
  };
}

/** Bodies of nearly 1 MiB whose rows are several times that: by repeated IDs, and by escapes. */
export function expandingBatches(): Records[] {
  const aliases = times(ONTOLOGY_LIMITS.aliases, (n) => `a${n}`);
  const properties = { quotes: '"'.repeat(980) };
  return [
    {
      entities: times(BATCH_LIMITS.entities, (n) => ({
        id: `asset:long:${n}${"語".repeat(490)}`,
        type: "asset",
        aliases,
      })),
    },
    {
      source: "語".repeat(128),
      entities: times(BATCH_LIMITS.entities, (n) => ({ id: `asset:quoted:${n}`, type: "asset", properties })),
    },
  ];
}

const RUNGS = 5;
const SOURCES = 4;

/** One entity of each type on each rung, with a twin merged into it, and related both ways to the rung below. */
export function ladder(): { batches: Records[]; roots: string[] } {
  const id = (type: EntityType, rung: number | string): string =>
    type.startsWith("package")
      ? entityId(type, "npm", `rung-${rung}${type === "package" ? "" : "@1.0.0"}`)
      : entityId(type, "ladder", `rung-${rung}`);
  const nodes = ENTITY_TYPES.flatMap((type) => times(RUNGS, (rung) => ({ id: id(type, rung), type, rung })));
  const rules = Object.entries<RelationshipRule>(RELATIONSHIPS).filter(([, rule]) => rule.downstream);
  const rung = (n: number): SyncBody["relationships"] =>
    rules.flatMap(
      ([
        type,
        {
          from: [from = "asset"],
          to: [to = "asset"],
        },
      ]) =>
        times(SOURCES, (source) => [
          { type, from: id(from, n), to: id(to, n + 1), source: `s${source}` },
          { type, from: id(from, n + 1), to: id(to, n), source: `s${source}` },
        ]).flat(),
    );
  return {
    batches: [
      {
        entities: nodes.map(({ id, type }) => ({ id, type })),
        merges: nodes.map((node) => ({ from: id(node.type, `twin-${node.rung}`), into: node.id })),
      },
      ...times(RUNGS - 1, (n) => ({ relationships: rung(n) })),
    ],
    roots: (["package_version", "advisory", "finding", "artifact", "asset", "research_case"] as const).map((type) =>
      id(type, 0),
    ),
  };
}
