/** Stores what one event showed. Storing it again changes nothing. */
import { and, eq } from "drizzle-orm";
import { perStore, readNumber, type Store, tables } from "../../../db/mod.ts";
import type { Outcome } from "../../contracts/mod.ts";
import { SYSTEM_ACTOR } from "../history.ts";
import { findOrAddSecret, joinOtherHalf, joinSecrets } from "./join.ts";
import type { Fingerprinted } from "./known-values.ts";
import { changeState, secretOfValue } from "./state.ts";

const { secretSightings } = tables;

/** Its text is redacted. */
export type Sighting = Omit<typeof secretSightings.$inferSelect, "seq">;

export interface Exposure {
  /** The values that the event showed, grouped by credential. */
  credentials: Fingerprinted[][];
  sightings: Sighting[];
}

const insertSighting = perStore(({ sqlite }) =>
  sqlite.prepare(
    `INSERT OR IGNORE INTO secret_sightings (event_id, source, fingerprint, time, runtime, session, origin, model, provider,
       sent_to, outcome, locator, seq, provisional) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  ),
);

/** Returns whether it is new. */
function addSighting(store: Store, sighting: Sighting, seq: number): boolean {
  const { eventId, source, fingerprint, time, runtime, session, origin, model, provider, sentTo } = sighting;
  const seen = [eventId, source, fingerprint, time, runtime, session, origin, model, provider];
  const rest = [sentTo && JSON.stringify(sentTo), sighting.outcome, sighting.locator, seq, sighting.provisional];
  return insertSighting(store).run(...seen, ...rest).changes > 0;
}

function replaceProvisional({ db }: Store, sighting: Sighting): void {
  const { eventId, source, fingerprint, provisional } = secretSightings;
  const isCopy = and(
    eq(eventId, sighting.eventId),
    eq(source, sighting.source),
    eq(fingerprint, sighting.fingerprint),
    eq(provisional, true),
  );
  db.update(secretSightings).set(sighting).where(isCopy).run();
}

/** Call it in the transaction that stores the event. */
export function recordExposure(store: Store, { credentials, sightings }: Exposure, run: number): void {
  const seq = readNumber(store, "event_seq");
  const [seen] = sightings;
  for (const values of credentials) {
    const secret = values
      .map((value) => findOrAddSecret(store, value, run))
      .reduce((first, second) => joinSecrets(store, first, second));
    if (seen && credentials.length === 1) joinOtherHalf(store, secret, seen);
  }
  for (const sighting of sightings) {
    if (addSighting(store, sighting, seq)) reopenIfRotated(store, sighting, run);
    else if (!sighting.provisional) replaceProvisional(store, sighting);
  }
}

function reopenIfRotated(store: Store, { fingerprint, time }: Sighting, run: number): void {
  const secret = secretOfValue(store, fingerprint);
  if (secret?.state === "rotated" && time > (secret.markedAt ?? 0))
    changeState(store, secret, { to: "open", actor: SYSTEM_ACTOR, reopened: true, openedRun: run });
}

/** A call's result may come in a later run than the call. */
export function updateSentOutcome({ sqlite }: Store, { id, outcome }: { id: string; outcome: Outcome }): void {
  sqlite.query("UPDATE secret_sightings SET outcome = ? WHERE event_id = ? AND sent_to IS NOT NULL").run(outcome, id);
}
