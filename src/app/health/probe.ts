/**
 * The health check for an external monitor. It needs no server, creates no files, and returns a result whatever fails.
 */
import { existsSync, statSync } from "node:fs";
import { explainStoreError, inspectStore } from "../../../db/mod.ts";
import { formatTime, messageOf } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { Health, SeverityBreakdown } from "../../contracts/mod.ts";
import { countFindings, reportPath } from "../../findings/mod.ts";
import { refuseUnsoundStore } from "../existing-store.ts";
import { checkHealth, MAX_MESSAGE_LENGTH } from "./checks.ts";

/** A monitor asks every few minutes, so it can afford to verify a longer audit trail than the dashboard. */
const MAX_AUDIT_ENTRIES = 50_000;

export interface HealthProbe extends Health {
  /** The age of `findings.json`. Null when there is none. */
  age_seconds: number | null;
  /** Null when the store was not read. */
  needs_attention: SeverityBreakdown | null;
}

/** The settings are loaded here, because a failure to load them is a result too. */
export function probeHealth(loadSettings: () => Config): HealthProbe {
  const now = Date.now();
  let config: Config | undefined;
  try {
    config = loadSettings();
    refuseUnsoundStore(config);
    using store = existsSync(config.dbPath) ? inspectStore(config.dbPath) : undefined;
    // A store from an older release is not a problem: the next scan migrates it.
    const readable = store?.current ? store : undefined;
    return {
      ...checkHealth(readable, config, { now, auditEntries: MAX_AUDIT_ENTRIES }),
      age_seconds: reportAgeSeconds(config, now),
      needs_attention: readable ? countFindings(readable, { needsAttention: true }) : null,
    };
  } catch (error) {
    const message = cleanText(messageOf(config ? explainStoreError(error, config.dbPath) : error), MAX_MESSAGE_LENGTH);
    const failed = { name: config ? "store" : "settings", state: "critical", informational: false, message } as const;
    const rest = config && checkHealth(undefined, config, { now });
    return {
      state: "critical",
      checked_at: formatTime(now),
      checks: [failed, ...(rest?.checks ?? [])],
      warnings: rest?.warnings ?? [],
      age_seconds: config ? reportAgeSeconds(config, now) : null,
      needs_attention: null,
    };
  }
}

function reportAgeSeconds({ dataDir }: Config, now: number): number | null {
  const path = reportPath(dataDir);
  return existsSync(path) ? Math.max(0, Math.floor((now - statSync(path).mtimeMs) / 1000)) : null;
}
