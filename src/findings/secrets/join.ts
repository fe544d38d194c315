/** Gives each value its row, and joins the rows that turn out to be one credential. */
import { and, eq } from "drizzle-orm";
import { perStore, type Store, tables } from "../../../db/mod.ts";
import type { Part } from "./found-value.ts";
import type { Fingerprinted } from "./known-values.ts";
import { type SecretRow, secretOfValue } from "./state.ts";

const { exposedSecrets, secretValues } = tables;

const statements = perStore(({ sqlite }) => ({
  parts: sqlite.prepare<{ part: Part }, [string]>(
    "SELECT part FROM secret_values WHERE secret_id = ? AND part != 'masked'",
  ),
  addSecret: sqlite.prepare<void, [string, string, string | null, number]>(
    "INSERT INTO exposed_secrets (id, kind, name, state, reopened, opened_run) VALUES (?, ?, ?, 'open', 0, ?)",
  ),
  addValue: sqlite.prepare<void, [string, string, Part, string | null]>(
    "INSERT INTO secret_values (fingerprint, secret_id, part, shape) VALUES (?, ?, ?, ?)",
  ),
}));

function partsOf(store: Store, { id }: SecretRow): Part[] {
  return statements(store)
    .parts.all(id)
    .map(({ part }) => part);
}

function addNewValue(store: Store, value: Fingerprinted, run: number): SecretRow {
  const { fingerprint, maskFingerprint, kind, part, name = null, shape } = value;
  const { addSecret, addValue } = statements(store);
  const masked = maskFingerprint === undefined ? undefined : secretOfValue(store, maskFingerprint);
  // Two keys can have the same two ends.
  const same = masked && !partsOf(store, masked).includes(part) ? masked : undefined;
  const id = same?.id ?? fingerprint;
  if (!same) addSecret.run(id, kind, name, run);
  addValue.run(fingerprint, id, value.isMasked ? "masked" : part, shape ? JSON.stringify(shape) : null);
  if (maskFingerprint && !masked) addValue.run(maskFingerprint, id, "masked", null);
  return same ?? { id, kind, name, state: "open", markedAt: null, reopened: false, openedRun: run };
}

export function findOrAddSecret(store: Store, value: Fingerprinted, run: number): SecretRow {
  const { fingerprint, kind, part, name = null } = value;
  const { db } = store;
  const known = secretOfValue(store, fingerprint);
  const secret = known ?? addNewValue(store, value, run);
  // A value that was first seen alone may now stand under its name.
  if (known && part !== "main")
    db.update(secretValues)
      .set({ part })
      .where(and(eq(secretValues.fingerprint, fingerprint), eq(secretValues.part, "main")))
      .run();
  const learned = { kind: secret.kind === "secret" ? kind : secret.kind, name: secret.name ?? name };
  if (learned.kind !== secret.kind || learned.name !== secret.name)
    db.update(exposedSecrets).set(learned).where(eq(exposedSecrets.id, secret.id)).run();
  return { ...secret, ...learned };
}

/** An AWS ID gives no access alone. Ignoring one must not hide its secret key, which may be exposed later. */
function weightOf(store: Store, secret: SecretRow): number {
  return secret.state === "ignored" && !partsOf(store, secret).includes("aws-secret") ? -1 : (secret.markedAt ?? 0);
}

/** Joins two rows unless each has a value for the same part. The one that a person marked last keeps its ID and state. */
export function joinSecrets(store: Store, first: SecretRow, second: SecretRow): SecretRow {
  if (first.id === second.id) return first;
  const parts = partsOf(store, first);
  if (partsOf(store, second).some((part) => parts.includes(part))) return first;
  const order = weightOf(store, first) - weightOf(store, second) || second.openedRun - first.openedRun;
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
      `SELECT fingerprint FROM secret_sightings CROSS JOIN secret_values v USING (fingerprint)
       WHERE part = ? AND NOT EXISTS (SELECT 1 FROM secret_values WHERE secret_id = v.secret_id AND part = ?)
         AND session = ? AND time BETWEEN ? AND ? ORDER BY time DESC LIMIT 1`,
    )
    .get(part === "aws-id" ? "aws-secret" : "aws-id", part, seen.session, seen.time - SAME_TASK_MS, seen.time);
  const other = half && secretOfValue(store, half.fingerprint);
  if (other) joinSecrets(store, other, secret);
}
