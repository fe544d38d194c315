/**
 * Finds the rows of events that an older release read from a whole record. A large record is now shortened first, so a
 * key that hashes its text has changed, and the event is recognised by its place and time instead.
 */
import type { Store } from "../../db/mod.ts";
import type { AgentEvent } from "../contracts/mod.ts";
import { cleanLocator, cleanTime } from "./clean.ts";
import type { StoredCall } from "./event-table.ts";
import type { Thread } from "./thread.ts";

const LAST_WHOLE_ANALYSER = 4;
const SELECT = `
  SELECT seq, id, tool, outcome, reason, origin, kind || ' ' || time || ' ' || locator AS place FROM events
  WHERE thread_id = ? AND analyser <= ${LAST_WHOLE_ANALYSER} AND kind IN ('call', 'prompt') ORDER BY seq`;

type Row = StoredCall & { place: string };

export class WholeReadings {
  readonly #store: Store;
  readonly #byThread = new Map<number, Map<string, Row[]>>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Gives each row once. `isTaken` says which rows belong to the record's other events. */
  take(event: AgentEvent, { id }: Thread, isTaken: (seq: number) => boolean): StoredCall | undefined {
    if (!id) return undefined;
    const places =
      this.#byThread.get(id) ??
      Map.groupBy(this.#store.sqlite.query<Row, [number]>(SELECT).all(id), (row) => row.place);
    this.#byThread.set(id, places);
    const rows = places.get(`${event.kind} ${cleanTime(event.time)} ${cleanLocator(event.locator)}`) ?? [];
    const index = rows.findIndex(({ seq }) => !isTaken(seq));
    return index < 0 ? undefined : rows.splice(index, 1)[0];
  }
}
