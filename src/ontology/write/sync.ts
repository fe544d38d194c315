import {
  canonicalJson,
  DAY_MS,
  DuplicateKeyError,
  formatTime,
  ProblemError,
  type Statement,
  webSha256,
} from "../../base/mod.ts";
import { ONTOLOGY_LIMITS, type Receipt, type SyncBody } from "../../contracts/mod.ts";
import type { OntologyContext } from "../context.ts";
import { checkSyncBody, fieldError, LISTS } from "./check.ts";
import { buildRows } from "./rows.ts";
import { buildStatements, type WriteContext } from "./statements.ts";

const RECEIPT_RETENTION_MS = ONTOLOGY_LIMITS.receiptDays * DAY_MS;
const VALID_KEY = /^[\x20-\x7e]{1,255}$/;
const PRUNE = `
  DELETE FROM receipts WHERE (workspace, idempotency_key) IN (
    SELECT workspace, idempotency_key FROM receipts WHERE received_at < ?1 LIMIT 100)`;
const DROP_EXPIRED = "DELETE FROM receipts WHERE workspace = ?1 AND idempotency_key = ?2 AND received_at < ?3";
// Version 1.0 stored every sender's receipts under the bare key. Such a receipt counts only for the same payload.
const FIND_RECEIPT = `
  SELECT receipt FROM receipts WHERE workspace = ?1 AND idempotency_key IN (?2, ?4) AND received_at >= ?3
    AND (idempotency_key = ?2 OR receipt ->> 'payload_sha256' = ?5)`;
const INSERT_RECEIPT =
  "INSERT INTO receipts (workspace, idempotency_key, received_at, receipt) VALUES (?1, ?2, ?3, ?4)";

export interface SyncOptions {
  /** Who is recorded in the change history. */
  actor: string;
  /** The `Idempotency-Key`, bare or quoted. */
  key?: string;
  /** Called with the validated body. It throws to reject it. */
  authorise?(body: SyncBody): Promise<Authorisation>;
}

interface Authorisation {
  /** The body to apply, which may differ from the one that was sent. */
  body: SyncBody;
  /** They are committed along with it, and run first. */
  statements: Statement[];
  /** Each sender has idempotency keys of its own, so that it cannot use up another's. */
  sender: string;
}

export interface SyncResult {
  receipt: Receipt;
  /** The idempotency key was already used for this same payload, so nothing was written. */
  replayed: boolean;
}

/**
 * The statements that apply a sync body, for a caller that runs them in its own transaction. An invalid body throws a
 * `ProblemError`.
 */
export function planSync(body: unknown, writer: WriteContext): Statement[] {
  return buildStatements(buildRows(checkSyncBody(body, writer.workspace), writer.receivedAt), writer);
}

export function parseIdempotencyKey(key: string | undefined): string | null {
  const bare = key?.trim().replace(/^"(.*)"$/s, "$1");
  if (bare === undefined || VALID_KEY.test(bare)) return bare ?? null;
  throw fieldError("invalid_request", "Idempotency-Key", "Expected 1 to 255 printable ASCII characters");
}

/** A runner's keys already start with its name. Any other gets the name and a line break, which no key can hold. */
function scopeKey(key: string, sender: string): string {
  return key.startsWith(`${sender}:`) ? key : `${sender}\n${key}`;
}

async function findReplay(
  { sql, workspace }: OntologyContext,
  sent: Receipt,
  { storedKey, since }: { storedKey: string; since: number },
): Promise<SyncResult | undefined> {
  const [row] = await sql.query<{ receipt: string }>(FIND_RECEIPT, [
    workspace,
    storedKey,
    since,
    sent.idempotency_key,
    sent.payload_sha256,
  ]);
  if (!row) return undefined;
  const receipt: Receipt = JSON.parse(row.receipt);
  if (receipt.payload_sha256 === sent.payload_sha256) return { receipt, replayed: true };
  throw new ProblemError("idempotency_key_reused", "This Idempotency-Key was already used for a different payload", [
    { path: "Idempotency-Key", message: "Use a new key for a new payload" },
  ]);
}

/** Applies a batch whole or not at all, and once for each key. */
export async function sync(
  context: OntologyContext,
  body: unknown,
  options: SyncOptions & { receivedAt: number },
): Promise<SyncResult> {
  const { sql, workspace } = context;
  const { actor, receivedAt } = options;
  const key = parseIdempotencyKey(options.key);
  const checked = checkSyncBody(body, workspace);
  const sentRows = buildRows(checked, receivedAt);
  const allowed = await options.authorise?.(checked);
  const rows = allowed && allowed.body !== checked ? buildRows(allowed.body, receivedAt) : sentRows;
  const statements = [...(allowed?.statements ?? []), ...buildStatements(rows, { workspace, receivedAt, actor })];
  const receipt: Receipt = {
    receipt_id: crypto.randomUUID(),
    idempotency_key: key,
    payload_sha256: await webSha256(canonicalJson(body)),
    received_at: formatTime(receivedAt),
    counts: Object.fromEntries(LISTS.map((list) => [list, checked[list]?.length ?? 0])),
  };
  if (key === null) {
    if (statements.length > 0) await sql.batch(statements);
    return { receipt, replayed: false };
  }

  const since = receivedAt - RECEIPT_RETENTION_MS;
  const storedKey = allowed ? scopeKey(key, allowed.sender) : key;
  const earlier = await findReplay(context, receipt, { storedKey, since });
  if (earlier) return earlier;
  try {
    await sql.batch([
      { sql: DROP_EXPIRED, params: [workspace, storedKey, since] },
      { sql: INSERT_RECEIPT, params: [workspace, storedKey, receivedAt, JSON.stringify(receipt)] },
      ...statements,
      { sql: PRUNE, params: [since] },
    ]);
    return { receipt, replayed: false };
  } catch (error) {
    // Another request used the key between the check and the write.
    const winner =
      error instanceof DuplicateKeyError ? await findReplay(context, receipt, { storedKey, since }) : undefined;
    if (winner) return winner;
    throw error;
  }
}
