/** The store, and the work that should be going on in it. */
import { existsSync, statSync } from "node:fs";
import { inspectStore } from "../../../db/mod.ts";
import { verifyAudit } from "../../audit/mod.ts";
import { notifyChannel, siemChannel, standingOf } from "../../delivery/mod.ts";
import { outboxDepth } from "../../fleet/runner/mod.ts";
import { firstFault } from "../backup/mod.ts";
import { checkHealth } from "../health/mod.ts";
import { sizeText } from "./files.ts";
import { ok, type Patient, problem, type Verdict, warning } from "./remark.ts";

export function* checkStore({ config: { dbPath }, command }: Patient): Generator<Verdict> {
  if (!existsSync(dbPath)) return yield warning(`There is no store at ${dbPath} yet`, `Run ${command("live")}`);
  using store = inspectStore(dbPath);
  const fault = firstFault(store.sqlite, "quick_check");
  const found = `${dbPath}: ${sizeText(statSync(dbPath).size)}, schema ${store.schema}`;
  if (fault) yield problem(`${found}, damaged (${fault})`, `Run ${command("restore", "FILE")} with a backup`);
  else if (store.current) yield ok(`${found}, intact`);
  else yield warning(`${found}, from an earlier release`, `Run ${command("live")}, which migrates it`);
}

export function* checkAudit({ store }: Patient): Generator<Verdict> {
  if (!store) return;
  const verdict = verifyAudit(store);
  if (verdict.ok) return yield ok(`The chain is whole. Entries: ${verdict.entries}`);
  const fix = "Keep a copy of the store, find out who changed it, and restore a backup from before that";
  yield problem(`The chain is broken: ${verdict.problem}`, fix);
}

export function* checkScans({ store, config, command }: Patient): Generator<Verdict> {
  const fixes: Record<string, string> = {
    findings_file: `Run ${command("daily")}, and keep the timer or the daemon running`,
    projection: `Run ${command("live")}`,
    unread_records: "Look for them in the logs of earlier scans, which name each with its cause",
  };
  for (const { name, state, informational, message } of checkHealth(store, config).checks) {
    const fix = fixes[name];
    if (!fix || (informational && state === "ok")) continue;
    const text = message.replace(/\.$/, "");
    // Before the first scan nothing has gone wrong yet.
    const isWrong = !informational && existsSync(config.dbPath);
    yield state === "ok" ? ok(text) : (isWrong ? problem : warning)(text, fix);
  }
}

export function* checkDeliveries({ store, config, command }: Patient): Generator<Verdict> {
  if (!store) return;
  const { set_aside } = outboxDepth(store);
  if (set_aside > 0) {
    const fix = `See why with ${command("runner", "outbox")}, then add --retry`;
    yield problem(`Requests that the edge refused are set aside: ${set_aside}`, fix);
  }
  const siem = configured(() => siemChannel(store, config));
  const refused = siem?.tally().set_aside;
  if (refused)
    yield problem(`Findings that the SIEM refused are set aside: ${refused}`, `See ${command("siem", "status")}`);
  for (const channel of [siem, configured(() => notifyChannel(store, config))]) {
    if (!channel) continue;
    const { pending, problem: why } = standingOf(store, channel);
    const message = `Waiting for the ${channel.name === "siem" ? "SIEM" : "webhook"}: ${pending}`;
    if (!why || pending === 0) yield ok(message);
    else yield problem(`${message}. The last try failed: ${why}`, "Mend that. Each scan tries again");
  }
}

/** A channel whose settings are wrong is none. The check of the settings tells why. */
function configured<Channel>(open: () => Channel | undefined): Channel | undefined {
  try {
    return open();
  } catch {
    return undefined;
  }
}
