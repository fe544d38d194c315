import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Outcome, SecretSource, SecretState } from "../../src/contracts/mod.ts";

/** One credential, as a person rotates it. */
export const exposedSecrets = sqliteTable("exposed_secrets", {
  /** The fingerprint of its first value. */
  id: text().primaryKey(),
  kind: text().notNull(),
  /** The variable or field that held it. */
  name: text(),
  state: text().$type<SecretState>().notNull(),
  /** When a person last set its state. */
  markedAt: integer(),
  reopened: integer({ mode: "boolean" }).notNull(),
  /** The run that found it, or that opened it again. */
  openedRun: integer().notNull(),
});

/** The values of a credential. Most have one; an AWS key has an ID, a secret key and perhaps a session token. */
export const secretValues = sqliteTable(
  "secret_values",
  {
    fingerprint: text().primaryKey(),
    secretId: text()
      .notNull()
      .references(() => exposedSecrets.id),
    /** A credential has one value of each part, and any number that are `masked`. */
    part: text().$type<"main" | "aws-id" | "aws-secret" | "aws-session" | "masked">().notNull(),
    /** For a value that has no format of its own, the numbers by which it is picked out of other text. */
    shape: text({ mode: "json" }).$type<[anchor: number, offset: number, length: number]>(),
  },
  (table) => [index("secret_values_by_secret").on(table.secretId)],
);

/** One value in one event. It stands alone, since a result may have no row and an event may be pruned. */
export const secretSightings = sqliteTable(
  "secret_sightings",
  {
    /** Of the prompt or the call. A result has its call's. */
    eventId: text().notNull(),
    /** `file` is a call that sent the file which holds the value, without showing the value. */
    source: text().$type<SecretSource | "file">().notNull(),
    /**
     * It may be that of a random-looking value that was sent somewhere, and is not yet known as a secret. For a `file`
     * it is a hash of the path.
     */
    fingerprint: text().notNull(),
    time: integer().notNull(),
    runtime: text().notNull(),
    session: text(),
    origin: text(),
    model: text(),
    provider: text(),
    sentTo: text({ mode: "json" }).$type<string[]>(),
    /** Of the call, if it sent the value somewhere. */
    outcome: text().$type<Outcome>(),
    locator: text().notNull(),
    /** The store's last `seq` when it was stored, by which retention knows its age. */
    seq: integer().notNull(),
    /** It is from an OTLP export or a hook's input, so the transcript's own copy replaces it. */
    provisional: integer({ mode: "boolean" }).notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.eventId, table.source, table.fingerprint] }),
    index("sightings_by_value").on(table.fingerprint, table.time),
    index("sightings_by_time").on(table.time),
  ],
);
