import { eq, sql } from "drizzle-orm";
import { perStore, resolveId, type Store, tables } from "../../../db/mod.ts";
import { appendAudit, listAudit } from "../../audit/mod.ts";
import { notFound } from "../../base/ids/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import { MAX_SECRET_DETAILS, type SecretChange, type SecretDetail, type SecretState } from "../../contracts/mod.ts";

const { exposedSecrets, secretValues } = tables;

const ACTOR_LENGTH = 100;

export type SecretRow = typeof exposedSecrets.$inferSelect;

/** The ID of a row that was joined to another still names the joined one. */
export function findSecret(store: Store, typed: string): SecretRow {
  const fingerprint = resolveId(store, typed, { kind: "secret", column: secretValues.fingerprint });
  const row = secretOfValue(store, fingerprint);
  if (!row) throw notFound("secret", typed);
  return row;
}

const rowOfValue = perStore(({ db }) =>
  db
    .select()
    .from(secretValues)
    .innerJoin(exposedSecrets, eq(exposedSecrets.id, secretValues.secretId))
    .where(eq(secretValues.fingerprint, sql.placeholder("fingerprint")))
    .prepare(),
);

export function secretOfValue(store: Store, fingerprint: string): SecretRow | undefined {
  return rowOfValue(store).get({ fingerprint })?.exposed_secrets;
}

/** Call it in a transaction. */
export function setSecretState(store: Store, typed: string, change: { to: SecretState; actor: string }): SecretChange {
  const secret = findSecret(store, typed);
  if (secret.state !== change.to) changeState(store, secret, { ...change, markedAt: Date.now(), reopened: false });
  return { id: secret.id, from: secret.state, state: change.to };
}

export function changeState(
  store: Store,
  { id, kind, state: from }: SecretRow,
  { to, actor, ...columns }: { to: SecretState; actor: string } & Partial<SecretRow>,
): void {
  store.db
    .update(exposedSecrets)
    .set({ ...columns, state: to })
    .where(eq(exposedSecrets.id, id))
    .run();
  const detail = { kind, from, to };
  appendAudit(store, { actor: cleanText(actor, ACTOR_LENGTH), action: "secret.state", subject: id, detail });
}

export function readStateHistory(store: Store, id: string): SecretDetail["history"] {
  return Array.from(listAudit(store, { subject: id, limit: MAX_SECRET_DETAILS }), ({ time, actor, detail }) => ({
    time,
    actor,
    from: detail.from as SecretState,
    to: detail.to as SecretState,
  }));
}
