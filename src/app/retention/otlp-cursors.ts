import type { Store } from "../../../db/mod.ts";
import { OTLP_CURSOR_PREFIX, SNAPSHOT_CURSOR_PREFIX } from "../../runtimes/mod.ts";
import { findMarkOlderThan, type RetentionClock } from "./clock.ts";

/** A session that resumes after this long loses only what its earlier requests showed of its folders and model. */
const UNUSED_DAYS = 30;

/** Removes what is kept between OTLP requests of the sessions and traces that have fallen silent. */
export function removeOtlpCursors(store: Store, clock: RetentionClock): void {
  const mark = findMarkOlderThan(clock, UNUSED_DAYS);
  store.write(() => {
    // Those of release 1.0 have no date, and count from now. Any other snapshot is an object with other fields.
    store.sqlite.run(
      `UPDATE cursors SET value = ?1 || ?3 || ' ' || substr(value, length(?2) + 1)
       WHERE value GLOB ?2 || '{"folders":*' OR (value GLOB ?2 || '[^{]*' AND value NOT GLOB ?1 || '[0-9]*')`,
      [OTLP_CURSOR_PREFIX, SNAPSHOT_CURSOR_PREFIX, String(clock.time)],
    );
    if (!mark) return;
    store.sqlite.run(
      "DELETE FROM cursors WHERE value GLOB ?1 || '[0-9]*' AND CAST(substr(value, length(?1) + 1) AS INTEGER) < ?2",
      [OTLP_CURSOR_PREFIX, mark.time],
    );
  });
}
