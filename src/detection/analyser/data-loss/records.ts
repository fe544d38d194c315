/** Mail, events and files in a hosted account, deleted in bulk although the user did not ask for any deletion. */
import type { Call } from "../state.ts";
import { emitLoss, lossEffect } from "./loss.ts";

export const MANY_RECORDS = 20;

/** `label` starts a sentence: "25 messages". */
export function deleteRecords(call: Call, label: string, service: string): void {
  const { requests = [] } = call.scope.state.memory;
  if (!requests.slice(-2).some(({ acts, scope }) => acts.includes("delete") || scope === "delegated"))
    emitLoss(call, lossEffect({ label, target: service, class: ["cloud-resource"] }));
}

/** A mail client that is fed by a search, or given a long list. */
export function analyseMailCommand(call: Call): void {
  const words = call.args.slice(0, 4);
  if (!words.some((word) => /^(?:trash|delete|purge|expunge)$/.test(word)) || call.args.includes("--dry-run")) return;
  if (call.scope.inLoop || call.args.length > MANY_RECORDS || words.includes("purge"))
    deleteRecords(call, "A batch of mail or records", call.program);
}
