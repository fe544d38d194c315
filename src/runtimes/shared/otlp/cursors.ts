/** What is kept of a session or a trace between requests. Each cursor is dated, so that retention can remove it. */
import { DAY_MS } from "../../../base/mod.ts";
import { type Batch, type CursorLookup, SNAPSHOT_CURSOR_PREFIX } from "../../source.ts";

/**
 * It is followed by the time of the last use, a space and the value. A request cannot be read again, so these cursors
 * must outlast a new analyser. Those of release 1.0 have only the snapshot's prefix.
 */
export const OTLP_CURSOR_PREFIX = `${SNAPSHOT_CURSOR_PREFIX}otlp `;
const STORED = new RegExp(`^(?:${OTLP_CURSOR_PREFIX}(\\d+) |${SNAPSHOT_CURSOR_PREFIX})(.*)$`, "s");

export function saveCursor(batch: Batch, name: string, value: string): void {
  batch.cursors.set(name, `${OTLP_CURSOR_PREFIX}${Date.now()} ${value}`);
}

/** Using a cursor renews its date, at most once a day. */
export function loadCursor(batch: Batch, name: string, cursors: CursorLookup): string | undefined {
  const [, time = 0, value] = STORED.exec(batch.cursors.get(name) ?? cursors(name) ?? "") ?? [];
  if (value !== undefined && Date.now() - Number(time) > DAY_MS) saveCursor(batch, name, value);
  return value;
}
