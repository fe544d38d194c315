/** Checks the store and its audit trail, and that scans and deliveries are running. */
import { existsSync, statSync } from "node:fs";
import { inspectStore } from "../../../db/mod.ts";
import { findNewAuditBreak, verifyAudit } from "../../audit/mod.ts";
import { counted } from "../../base/mod.ts";
import { openNotificationChannel, openSiemChannel, readDeliveryStatus } from "../../delivery/mod.ts";
import { outboxDepth } from "../../fleet/runner/mod.ts";
import { adviseOn, describeWarning, isStoreGone, readDetailedWarnings } from "../../warnings/mod.ts";
import { findCorruption } from "../backup/mod.ts";
import { refuseUnsoundStore } from "../existing-store.ts";
import { checkHealth } from "../health/mod.ts";
import { type CheckContext, type CheckOutcome, ok, problem, warning } from "./check.ts";
import { formatSize } from "./data-folder.ts";

export function* checkStore({ config, command }: CheckContext): Generator<CheckOutcome> {
  const { dbPath } = config;
  // `checkWarnings` reports a store that is gone.
  if (isStoreGone(config)) return;
  refuseUnsoundStore(config);
  if (!existsSync(dbPath)) return yield warning(`There is no store at ${dbPath} yet`, `Run ${command("live")}`);
  using store = inspectStore(dbPath);
  const corruption = findCorruption(store.sqlite, "quick_check");
  const description = `${dbPath}: ${formatSize(statSync(dbPath).size)}, schema ${store.schema}`;
  if (corruption)
    yield problem(`${description}, damaged (${corruption})`, `Run ${command("restore", "FILE")} with a backup`);
  else if (store.current) yield ok(`${description}, intact`);
  else yield warning(`${description}, from an earlier release`, `Run ${command("live")}, which migrates it`);
}

export function* checkAudit({ store, command }: CheckContext): Generator<CheckOutcome> {
  if (!store) return;
  const audit = verifyAudit(store);
  if (audit.ok) return yield ok(`The audit trail is intact, with ${counted(audit.entries, "entry", "entries")}`);
  const fresh = findNewAuditBreak(store);
  if (fresh)
    return yield problem(`The audit trail's hash chain is broken: ${fresh}`, adviseOn("audit_broken", command));
  yield ok(`The audit trail is unchanged since a break in it was dismissed: ${audit.problem}`);
}

/** The audit trail and the policy have checks of their own. */
export function* checkWarnings({ store, config, command }: CheckContext): Generator<CheckOutcome> {
  for (const standing of readDetailedWarnings(store, config, { auditEntries: 0 })) {
    if (standing.code === "audit_broken" || standing.code === "policy_not_loaded") continue;
    yield problem(describeWarning(standing).replace(/\.$/, ""), adviseOn(standing.code, command));
  }
}

export function* checkScans({ store, config, command }: CheckContext): Generator<CheckOutcome> {
  const fixes: Record<string, string> = {
    findings_file: `Run ${command("daily")}, and keep the timer or the daemon running`,
    projection: `Run ${command("live")}`,
    osv_withdrawals: "Copy that folder to the mirror too",
    unread_records: "See the logs of earlier scans, which list each skipped record and the reason",
  };
  for (const { name, state, informational, message } of checkHealth(store, config).checks) {
    const fix = fixes[name];
    if (!fix || (informational && state === "ok")) continue;
    const text = message.replace(/\.$/, "");
    // Without a store, no scan has run yet, so a missing report is only a warning.
    const isProblem = !informational && existsSync(config.dbPath);
    yield state === "ok" ? ok(text) : (isProblem ? problem : warning)(text, fix);
  }
}

export function* checkDeliveries({ store, config, command }: CheckContext): Generator<CheckOutcome> {
  if (!store) return;
  const { set_aside } = outboxDepth(store);
  if (set_aside > 0) {
    const fix = `See why with ${command("runner", "outbox")}, then run it with --retry to send them again`;
    yield problem(`The edge refused ${counted(set_aside, "request")}, now set aside`, fix);
  }
  const siem = openIfValid(() => openSiemChannel(store, config));
  const refused = siem?.readTotals().set_aside;
  if (refused)
    yield problem(`The SIEM refused ${counted(refused, "finding")}, now set aside`, `See ${command("siem", "status")}`);
  for (const channel of [siem, openIfValid(() => openNotificationChannel(store, config))]) {
    if (!channel) continue;
    const { pending, problem: lastError } = readDeliveryStatus(store, channel);
    const [noun, destination] = channel.name === "siem" ? ["finding", "SIEM"] : ["alert", "webhook"];
    const message = `${counted(pending, noun)} waiting to be sent to the ${destination}`;
    if (!lastError || pending === 0) yield ok(message);
    else
      yield problem(
        `${message}. The last attempt failed: ${lastError}`,
        "Fix this error. The next scan will try again",
      );
  }
}

/** Undefined if the channel's settings are invalid. `checkSettings` reports why. */
function openIfValid<Channel>(open: () => Channel | undefined): Channel | undefined {
  try {
    return open();
  } catch {
    return undefined;
  }
}
