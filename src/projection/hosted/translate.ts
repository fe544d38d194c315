/** Converts the readers' records into hosted ones: maps their IDs to the edge's, and applies the allowlist. */
import { and, eq, sql } from "drizzle-orm";
import { perStore, tables } from "../../../db/mod.ts";
import type { MergeInput, WithdrawalInput } from "../../contracts/mod.ts";
import { HOSTED_BUILDERS, hostedRuntime, hostedType, toHostedId } from "../../ontology/mod.ts";
import type { BatchDraft, Records } from "../records.ts";

type IdMapper = (id: string) => string;

const { repositories, sessions } = tables;

const statements = perStore(({ db }) => ({
  session: db
    .select({ id: sessions.id })
    .from(sessions)
    .where(and(eq(sessions.runtime, sql.placeholder("runtime")), eq(sessions.session, sql.placeholder("session"))))
    .prepare(),
  repository: db
    .select({ id: repositories.id })
    .from(repositories)
    .where(eq(repositories.entity, sql.placeholder("id")))
    .prepare(),
}));

function createIdMapper({ store, assetKey }: BatchDraft): IdMapper {
  const cache = new Map<string, string>();
  const sessionNumber = (runtime: string, session: string): string | undefined => {
    const row = statements(store).session.get({ runtime, session });
    return row ? `${assetKey}-${row.id}` : undefined;
  };
  // A repository's local ID holds its remote, so it is replaced with a number.
  const numberedRepository = (id: string): string => {
    const row = statements(store).repository.get({ id });
    return row ? `repository:svc:${assetKey}-${row.id}` : id;
  };
  return (id) => {
    if (!cache.has(id))
      cache.set(id, id.startsWith("repository:") ? numberedRepository(id) : toHostedId(id, sessionNumber));
    return cache.get(id) as string;
  };
}

/** The records that the allowlist's builder accepted. */
function buildAllowed<Input extends { hosted?: { withheld?: true } }, Built extends object>(
  inputs: Input[],
  build: (input: Input) => Built | string,
): Built[] {
  return inputs
    .filter(({ hosted }) => !hosted?.withheld)
    .map(build)
    .filter((record) => typeof record !== "string");
}

/**
 * Leaves a host's or a version's ID unmapped, because merging or withdrawing one must not affect the whole domain or
 * package that replaces it on the edge.
 */
function mapIdExactly(id: string, mapId: IdMapper): string {
  return /^(?:ioc|pkgver):/.test(id) ? id : mapId(id);
}

function mapMerge({ from, into, observed_at }: MergeInput, mapId: IdMapper): MergeInput {
  const target = into && mapIdExactly(into, mapId);
  // If the new target may not leave, the edge must still drop the old one.
  return { from: mapIdExactly(from, mapId), into: target && hostedType(target) ? target : null, observed_at };
}

function mapWithdrawal({ id, from = "", to = "", ...rest }: WithdrawalInput, mapId: IdMapper): WithdrawalInput {
  return id === undefined ? { ...rest, from: mapId(from), to: mapId(to) } : { ...rest, id: mapIdExactly(id, mapId) };
}

function linkKey({ type, from, to, observed_at }: WithdrawalInput): string {
  return `${type} ${from} ${to} ${observed_at}`;
}

export function toHostedRecords(draft: BatchDraft, runner: string): Records {
  const { records } = draft;
  const mapId = createIdMapper(draft);
  const mapProperties = (...sets: (object | undefined)[]): Record<string, unknown> => {
    const properties: Record<string, unknown> = Object.assign({}, ...sets);
    for (const [name, value] of Object.entries(properties)) {
      if (typeof value === "string") properties[name] = name === "runtime" ? hostedRuntime(value) : mapId(value);
    }
    return properties;
  };

  const relationships = buildAllowed(records.relationships, ({ hosted, ...link }) =>
    HOSTED_BUILDERS.relationships({
      ...link,
      from: mapId(link.from),
      to: mapId(link.to),
      properties: { ...link.properties, ...hosted?.properties },
    }),
  );
  // Two local relationships may map to one hosted relationship, which must stay while either of them does.
  const activeLinks = new Set(relationships.map(linkKey));
  return {
    entities: buildAllowed(records.entities, ({ hosted, ...entity }) =>
      HOSTED_BUILDERS.entities({
        ...entity,
        id: mapId(entity.id),
        name: entity.type === "asset" ? runner : hosted?.name,
        properties: mapProperties(entity.properties, hosted?.properties),
      }),
    ),
    relationships,
    evidence: buildAllowed(records.evidence, ({ entity_id, observed_at, hosted }) =>
      HOSTED_BUILDERS.evidence({ entity_id: mapId(entity_id), locator: "", summary: "", observed_at, ...hosted }),
    ),
    events: buildAllowed(records.events, ({ hosted, ...event }) =>
      HOSTED_BUILDERS.events({
        ...event,
        entity_id: mapId(event.entity_id),
        id: hosted?.id ?? event.id,
        properties: mapProperties(event.properties, hosted?.properties),
      }),
    ),
    merges: buildAllowed(records.merges, (merge) => HOSTED_BUILDERS.merges(mapMerge(merge, mapId))),
    withdrawals: buildAllowed(records.withdrawals, (withdrawal) =>
      HOSTED_BUILDERS.withdrawals(mapWithdrawal(withdrawal, mapId)),
    ).filter((withdrawal) => !activeLinks.has(linkKey(withdrawal))),
  };
}
