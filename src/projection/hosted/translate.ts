/** Offers the readers' records to the allowlist, under the IDs that the edge knows things by. */
import type { MergeInput, WithdrawalInput } from "../../contracts/mod.ts";
import { coarsenId, HOSTED_BUILDERS, hostedRuntime, hostedType } from "../../ontology/mod.ts";
import type { Draft, Records } from "../records.ts";

type Rename = (id: string) => string;

const SESSION = "SELECT id FROM sessions WHERE runtime = ? AND session = ?";
const REPOSITORY = "SELECT id FROM repositories WHERE entity = ?";

function renamer({ store, assetKey }: Draft): Rename {
  const known = new Map<string, string>();
  const numberOf = (runtime: string, session: string): string | undefined => {
    const row = store.sqlite.query<{ id: number }, [string, string]>(SESSION).get(runtime, session);
    return row ? `${assetKey}-${row.id}` : undefined;
  };
  // A repository's own ID holds its remote.
  const numbered = (id: string): string => {
    const row = store.sqlite.query<{ id: number }, [string]>(REPOSITORY).get(id);
    return row ? `repository:svc:${assetKey}-${row.id}` : id;
  };
  return (id) => {
    if (!known.has(id)) known.set(id, id.startsWith("repository:") ? numbered(id) : coarsenId(id, numberOf));
    return known.get(id) as string;
  };
}

/** The records that a builder let through. */
function built<Offer extends { hosted?: { withheld?: true } }, Built extends object>(
  offers: Offer[],
  build: (offer: Offer) => Built | string,
): Built[] {
  return offers
    .filter(({ hosted }) => !hosted?.withheld)
    .map(build)
    .filter((record) => typeof record !== "string");
}

/** What is said of one host or version must not be said of the whole domain or package that stands for it. */
function exact(id: string, rename: Rename): string {
  return /^(?:ioc|pkgver):/.test(id) ? id : rename(id);
}

function offerMerge({ from, into, observed_at }: MergeInput, rename: Rename): MergeInput {
  const target = into && exact(into, rename);
  // If the new target may not leave, the edge must still drop the old one.
  return { from: exact(from, rename), into: target && hostedType(target) ? target : null, observed_at };
}

function offerWithdrawal({ id, from = "", to = "", ...rest }: WithdrawalInput, rename: Rename): WithdrawalInput {
  return id === undefined ? { ...rest, from: rename(from), to: rename(to) } : { ...rest, id: exact(id, rename) };
}

function linkKey({ type, from, to, observed_at }: WithdrawalInput): string {
  return `${type} ${from} ${to} ${observed_at}`;
}

export function hostedRecords(draft: Draft, runner: string): Records {
  const { records } = draft;
  const rename = renamer(draft);
  const propertiesOf = (...sets: (object | undefined)[]): Record<string, unknown> => {
    const properties: Record<string, unknown> = Object.assign({}, ...sets);
    for (const [name, value] of Object.entries(properties)) {
      if (typeof value === "string") properties[name] = name === "runtime" ? hostedRuntime(value) : rename(value);
    }
    return properties;
  };

  const relationships = built(records.relationships, (link) =>
    HOSTED_BUILDERS.relationships({ ...link, from: rename(link.from), to: rename(link.to) }),
  );
  // Two local links may be one hosted link, which stands while either does.
  const standing = new Set(relationships.map(linkKey));
  return {
    entities: built(records.entities, ({ hosted, ...entity }) =>
      HOSTED_BUILDERS.entities({
        ...entity,
        id: rename(entity.id),
        name: entity.type === "asset" ? runner : hosted?.name,
        properties: propertiesOf(entity.properties, hosted?.properties),
      }),
    ),
    relationships,
    evidence: built(records.evidence, ({ entity_id, observed_at, hosted }) =>
      HOSTED_BUILDERS.evidence({ entity_id: rename(entity_id), locator: "", summary: "", observed_at, ...hosted }),
    ),
    events: built(records.events, ({ hosted, ...event }) =>
      HOSTED_BUILDERS.events({
        ...event,
        entity_id: rename(event.entity_id),
        id: hosted?.id ?? event.id,
        properties: propertiesOf(event.properties, hosted?.properties),
      }),
    ),
    merges: built(records.merges, (merge) => HOSTED_BUILDERS.merges(offerMerge(merge, rename))),
    withdrawals: built(records.withdrawals, (withdrawal) =>
      HOSTED_BUILDERS.withdrawals(offerWithdrawal(withdrawal, rename)),
    ).filter((withdrawal) => !standing.has(linkKey(withdrawal))),
  };
}
