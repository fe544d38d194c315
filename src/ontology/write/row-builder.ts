/** The rows of a batch while they are built, and the fields that all its records share: IDs, sources and claims. */
import { canonicalJson, ProblemError, type SqlValue, valueHash } from "../../base/mod.ts";
import { findSecretsInIdentifier } from "../../base/redact/mod.ts";
import type { EntityInput, EntityType, SyncBody } from "../../contracts/mod.ts";
import { type ParsedId, parseId } from "../ids.ts";
import { parseAbsoluteTime } from "../parameters.ts";
import { fieldError } from "./check.ts";
import { sanitiseProperties, sanitiseText } from "./properties.ts";

/** Each row is a list of values, in the order in which its statement reads them. */
export interface SyncRows {
  /** Every ID that the batch names, with its type. */
  named: Map<string, EntityType>;
  claims: SqlValue[][];
  relationships: SqlValue[][];
  aliases: [id: string, aliases: string[]][];
  terms: [id: string, terms: SqlValue[][]][];
  evidence: SqlValue[][];
  events: SqlValue[][];
  merges: SqlValue[][];
}

/** The state of a batch while its rows are built. */
export interface RowBuilder {
  body: SyncBody;
  /** The batch's time. */
  observedAt: number;
  rows: SyncRows;
  parsed: Map<string, ParsedId>;
}

/** The kinds of secret that are recognised by their own format. In an ID, `token:abc` is not an assignment. */
const SELF_EVIDENT_SECRET = /-(?:token|key)$|^jwt$/;

export function parseIdField(builder: RowBuilder, text: string, path: string): ParsedId {
  let parsed = builder.parsed.get(text);
  if (parsed) return parsed;
  try {
    parsed = parseId(text);
  } catch (error) {
    throw error instanceof ProblemError ? fieldError(error.code, path, error.message) : error;
  }
  const holdsSecret =
    findSecretsInIdentifier(parsed.id).some(({ kind }) => SELF_EVIDENT_SECRET.test(kind)) ||
    /:\/\/[^/@]*:[^/@]*@/.test(parsed.key);
  if (holdsSecret) throw fieldError("invalid_id", path, "Not a valid ID: it holds a secret");
  builder.parsed.set(text, parsed);
  builder.rows.named.set(parsed.id, parsed.type);
  return parsed;
}

export function sourceAndTime(
  builder: RowBuilder,
  record: { source?: string; observed_at?: string },
  path: string,
): [string, number] {
  return [
    sanitiseText(record.source ?? builder.body.source),
    parseAbsoluteTime(`${path}/observed_at`, record.observed_at) ?? builder.observedAt,
  ];
}

/** The columns that claims of entities and of relationships share. */
export function claimColumns(builder: RowBuilder, record: Omit<EntityInput, "id" | "type">, path: string): SqlValue[] {
  const [source, observedAt] = sourceAndTime(builder, record, path);
  const [firstSeen, lastSeen, from, to] = (["first_seen", "last_seen", "valid_from", "valid_to"] as const).map(
    (field) => (record[field] ? parseAbsoluteTime(`${path}/${field}`, record[field]) : undefined),
  );
  if (from !== undefined && to !== undefined && to < from)
    throw fieldError("invalid_request", `${path}/valid_to`, "It is before valid_from");
  const content = canonicalJson({
    name: record.name && sanitiseText(record.name),
    source_record_id: record.source_record_id ? sanitiseText(record.source_record_id) : undefined,
    confidence: record.confidence === 1 ? undefined : record.confidence,
    properties: sanitiseProperties(record.properties, `${path}/properties`),
  });
  const last = lastSeen ?? Math.max(observedAt, firstSeen ?? observedAt);
  const seen = [Math.min(firstSeen ?? observedAt, last), last];
  return [
    source,
    observedAt,
    valueHash(`${content} ${from} ${to}`),
    0,
    ...seen,
    from ?? null,
    to ?? null,
    content === "{}" ? null : content,
  ];
}
