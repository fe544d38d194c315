import type { Store } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { GuardState } from "../../contracts/mod.ts";
import { findBreakage, readInstallations } from "../../guard/install/mod.ts";
import { lastJudgedCall } from "../../guard/mod.ts";
import { describeOutage } from "./outages.ts";
import { readState } from "./state.ts";

/** What scans have found of one installed guard. Times are RFC 3339. */
export interface GuardLiveness {
  runtime: string;
  state: GuardState;
  /** When it last judged a call. */
  last_call: string | null;
  /** If it is not judging: why, redacted, and for an outage when that began. */
  reason?: string;
  since?: string;
}

/**
 * One for each recorded installation. An outage ends, with no scan needed, when the guard judges a call or is installed
 * anew. Throws a `SecopsError` if the guard's files cannot be read.
 */
export function readGuardLiveness(store: Store | undefined, dataDir: string): GuardLiveness[] {
  const runtimes = store ? readState(store).runtimes : {};
  return [...readInstallations(dataDir)].map(([runtime, installation]): GuardLiveness => {
    const last_call = lastJudgedCall(dataDir, runtime) ?? null;
    const [installedAt, judgedAt] = [Date.parse(installation.since), last_call ? Date.parse(last_call) : 0];
    const outage = runtimes[runtime]?.outage;
    if (!outage || outage.to < Math.max(installedAt, judgedAt)) {
      return { runtime, state: judgedAt >= installedAt ? "judging" : "idle", last_call };
    }
    const state = outage.error === undefined ? "silent" : "failing";
    return { runtime, state, last_call, reason: describeOutage(outage), since: formatTime(outage.from) };
  });
}

/** Also marks as `broken` a guard that would not run, which is known before any call has slipped past it. */
export function readGuardHealth(store: Store, config: Config): GuardLiveness[] {
  const installations = readInstallations(config.dataDir);
  return readGuardLiveness(store, config.dataDir).map((guard) => {
    const installation = installations.get(guard.runtime);
    const breakage = installation && !guard.reason && findBreakage(guard.runtime, installation, config);
    return breakage ? { ...guard, state: "broken", reason: redact(breakage) } : guard;
  });
}
