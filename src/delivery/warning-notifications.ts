/** Tells the webhook once when a warning starts, and once when it ends. It needs no store that can be written. */
import { existsSync } from "node:fs";
import { hostname } from "node:os";
import { acquireLock, isInPlace, type Store } from "../../db/mod.ts";
import { SecopsError } from "../base/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import { WARNING_CODES, WARNING_MESSAGES, type WarningCode } from "../contracts/mod.ts";
import { listMarkers, readWarnings, removeMarker, setMarker } from "../warnings/mod.ts";
import { readWebhookSettings, sendNotification, type WebhookNotification } from "./webhook/mod.ts";

const TIMEOUT_MS = 10_000;

/** Throws if the webhook fails. What it did not accept is sent by a later call, if it is still news then. */
export async function notifyOfWarnings(store: Store | undefined, config: Config, signal?: AbortSignal): Promise<void> {
  const webhook = readWebhookSettings(config.setting);
  if (!webhook) return;
  const path = store?.path ?? config.dbPath;
  using _lock = existsSync(path) ? await acquireLock({ path }, "warnings", () => {}, signal) : undefined;
  const standing = readWarnings(store, config).map(({ code }) => code);
  const markers = listMarkers(path);
  const told = WARNING_CODES.filter((code) => markers.includes(markerOf(code)));
  const started = standing.filter((code) => !told.includes(code));
  // Without the store, some warnings cannot be seen, which does not mean that they are over.
  const ended = store && isInPlace(store) ? told.filter((code) => !standing.includes(code)) : [];

  for (const [type, codes, record] of [
    ["warning", started, setMarker],
    ["warning_ended", ended, removeMarker],
  ] as const) {
    if (codes.length === 0) continue;
    const outcome = await sendNotification(webhook, toNotification(type, codes), { timeoutMs: TIMEOUT_MS, signal });
    if (outcome.kind !== "accepted") throw new SecopsError(outcome.reason);
    for (const code of codes) record(path, markerOf(code));
  }
}

function markerOf(code: WarningCode): string {
  return `notified.${code}`;
}

function toNotification(type: "warning" | "warning_ended", codes: WarningCode[]): WebhookNotification {
  const host = hostname();
  const sentences = codes.map((code) => WARNING_MESSAGES[code]).join(" ");
  const fields = { host, warnings: codes };
  return type === "warning"
    ? { type, severity: "HIGH", text: `secops on ${host}: WARNING ${sentences} See: secops warnings list`, fields }
    : { type, severity: "INFO", text: `secops on ${host}: RESOLVED, no longer so: ${sentences}`, fields };
}
