/** The health check as a monitor runs it: from outside any server, creating nothing, and with an answer whatever fails. */
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { explainStoreError, inspectStore } from "../../../db/mod.ts";
import { formatTime, messageOf } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { Health, SeverityBreakdown } from "../../contracts/mod.ts";
import { countFindings } from "../../findings/mod.ts";

const MESSAGE_LENGTH = 500;

export interface HealthProbe extends Health {
  /** Of `findings.json`. */
  age_seconds: number | null;
  /** Null when the store was not read. */
  needs_attention: SeverityBreakdown | null;
}

/** `load` reads the settings, which may be what is broken. */
export async function probeHealth(load: () => Config): Promise<HealthProbe> {
  const { checkHealth } = await import("./checks.ts");
  const now = Date.now();
  let config: Config | undefined;
  try {
    config = load();
    using store = existsSync(config.dbPath) ? inspectStore(config.dbPath) : undefined;
    // An older store is sound: the next scan migrates it.
    const readable = store?.current ? store : undefined;
    return {
      ...checkHealth(readable, config, { now }),
      age_seconds: reportAge(config, now),
      needs_attention: readable ? countFindings(readable, { needsAttention: true }) : null,
    };
  } catch (error) {
    const message = cleanText(messageOf(config ? explainStoreError(error, config.dbPath) : error), MESSAGE_LENGTH);
    const failed = { name: config ? "store" : "settings", state: "critical", informational: false, message } as const;
    return {
      state: "critical",
      checked_at: formatTime(now),
      checks: [failed, ...(config ? checkHealth(undefined, config, { now }).checks : [])],
      age_seconds: config ? reportAge(config, now) : null,
      needs_attention: null,
    };
  }
}

function reportAge({ dataDir }: Config, now: number): number | null {
  const path = join(dataDir, "findings.json");
  return existsSync(path) ? Math.max(0, Math.floor((now - statSync(path).mtimeMs) / 1000)) : null;
}
