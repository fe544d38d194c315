import { readNumber } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import type { Reach } from "../../contracts/mod.ts";
import type { Snapshot } from "./select.ts";

/** How far back the stored calls go. */
export function measureReach({ store, blocks }: Snapshot, retentionDays: number | null): Reach {
  const calls = blocks.reduce((sum, block) => sum + block.calls, 0);
  const everRead = Number(store.sqlite.query("SELECT total(tool_calls) FROM sessions").values()[0]?.[0]);
  const scanned = readNumber(store, "last_run_at");
  const isEmpty = blocks.length === 0;
  return {
    from: isEmpty ? null : formatTime(Math.min(...blocks.map(({ firstTime }) => firstTime))),
    to: isEmpty ? null : formatTime(Math.max(...blocks.map(({ lastTime }) => lastTime))),
    calls,
    retention_days: retentionDays,
    pruned_calls: Math.max(everRead - calls, 0),
    last_scan: scanned ? formatTime(scanned) : null,
  };
}
