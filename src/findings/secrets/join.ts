/** Gives each value its row, and joins the rows that turn out to be one credential. */
import { and, eq } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import type { Part } from "./found-value.ts";
import type { Fingerprinted } from "./known-values.ts";
import { type SecretRow, secretOfValue } from "./state.ts";

const { exposedSecrets, secretValues } = tables;

function partsOf({ db }: Store, { id }: SecretRow): Part[] {
  const values = db.select().from(secretValues).where(eq(secretValues.secretId, id)).all();
  return values.map(({ part }) => part).filter((part) => part !== "masked");
}

export function findOrAddSecret(store: Store, value: Fingerprinted, run: number): SecretRow {
  const { fingerprint, maskFingerprint, kind, part, name = null, shape } = value;
  const { db } = store;
  let secret = secretOfValue(store, fingerprint);
  if (!secret) {
    const masked = maskFingerprint === undefined ? undefined : secretOfValue(store, maskFingerprint);
    // Two keys can have the same two ends.
    secret = masked && !partsOf(store, masked).includes(part) ? masked : undefined;
    const row = { id: fingerprint, kind, name, state: "open", reopened: false, openedRun: run } as const;
    secret ??= db.insert(exposedSecrets).values(row).returning().get();
    const secretId = secret.id;
    db.insert(secretValues)
      .values({ fingerprint, secretId, part: value.isMasked ? "masked" : part, shape })
      .run();
    if (maskFingerprint && !masked)
      db.insert(secretValues).values({ fingerprint: maskFingerprint, secretId, part: "masked" }).run();
  }
  // A value that was first seen alone may now stand under its name.
  if (part !== "main")
    db.update(secretValues)
      .set({ part })
      .where(and(eq(secretValues.fingerprint, fingerprint), eq(secretValues.part, "main")))
      .run();
  const learned = { kind: secret.kind === "secret" ? kind : secret.kind, name: secret.name ?? name };
  if (learned.kind !== secret.kind || learned.name !== secret.name)
    db.update(exposedSecrets).set(learned).where(eq(exposedSecrets.id, secret.id)).run();
  return { ...secret, ...learned };
}

/** Joins two rows unless each has a value for the same part. The one that a person marked last keeps its ID and state. */
export function joinSecrets(store: Store, first: SecretRow, second: SecretRow): SecretRow {
  if (first.id === second.id) return first;
  const parts = partsOf(store, first);
  if (partsOf(store, second).some((part) => parts.includes(part))) return first;
  const order = (first.markedAt ?? 0) - (second.markedAt ?? 0) || second.openedRun - first.openedRun;
  const [kept, dropped] = order >= 0 ? [first, second] : [second, first];
  const kind =
    ["aws-temporary-key", "aws-access-key"].find((aws) => aws === first.kind || aws === second.kind) ?? kept.kind;
  const name = kept.name ?? dropped.name;
  const { db } = store;
  db.update(secretValues).set({ secretId: kept.id }).where(eq(secretValues.secretId, dropped.id)).run();
  db.delete(exposedSecrets).where(eq(exposedSecrets.id, dropped.id)).run();
  db.update(exposedSecrets).set({ kind, name }).where(eq(exposedSecrets.id, kept.id)).run();
  return { ...kept, kind, name };
}

const SAME_TASK_MS = 5 * 60_000;

/** An AWS ID and its secret key may be shown by two calls, one after the other. Joins a lone half to the other. */
export function joinOtherHalf(store: Store, secret: SecretRow, seen: { session: string | null; time: number }): void {
  const [part, ...others] = partsOf(store, secret);
  if (others.length > 0 || (part !== "aws-id" && part !== "aws-secret")) return;
  const half = store.sqlite
    .query<{ fingerprint: string }, [string, string, string | null, number, number]>(
      `SELECT fingerprint FROM secret_values v CROSS JOIN secret_sightings USING (fingerprint)
       WHERE part = ? AND NOT EXISTS (SELECT 1 FROM secret_values WHERE secret_id = v.secret_id AND part = ?)
         AND session = ? AND time BETWEEN ? AND ? ORDER BY time DESC LIMIT 1`,
    )
    .get(part === "aws-id" ? "aws-secret" : "aws-id", part, seen.session, seen.time - SAME_TASK_MS, seen.time);
  const other = half && secretOfValue(store, half.fingerprint);
  if (other) joinSecrets(store, other, secret);
}
