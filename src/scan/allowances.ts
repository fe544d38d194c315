/** The stage of a scan that checks the guard's allowances against the audit trail, and clears away those that lapsed. */
import { join } from "node:path";
import type { Store } from "../../db/mod.ts";
import { listAudit } from "../audit/mod.ts";
import { describeFileError } from "../base/files/mod.ts";
import { codeOf, formatTime, visible } from "../base/mod.ts";
import { redact } from "../base/redact/mod.ts";
import { GUARD_TOOL, type StoredEvent } from "../contracts/mod.ts";
import {
  type Allowance,
  listAllowances,
  listUses,
  removeAllowance,
  removeUse,
  sealOf,
} from "../guard/allowances/mod.ts";
import { ALLOWANCES_FOLDER } from "../guard/mod.ts";
import { emptyBatch, RUNTIMES } from "../runtimes/mod.ts";
import { BatchWriter } from "./batch-writer.ts";
import { cleanLocator } from "./clean.ts";
import type { ScanContext } from "./context.ts";

const TOOL = "guard-allowance";
const MAX_SUMMARY_LENGTH = 500;

function findStanding(store: Store, allowance: Allowance): "granted" | "revoked" | "unknown" {
  const seal = sealOf(allowance);
  const entries = [...listAudit(store, { subject: allowance.code })].filter(({ detail }) => detail.seal === seal);
  if (!entries.some(({ action }) => action === "guard.allow")) return "unknown";
  return entries.some(({ action }) => action === "guard.revoke") ? "revoked" : "granted";
}

function forgeryRecord(allowance: Allowance, problem: string, dataDir: string): StoredEvent {
  const target = `allowance ${allowance.code} ${problem}`;
  return {
    id: sealOf(allowance).slice(0, 24),
    runtime: RUNTIMES.find(({ name }) => name === allowance.runtime)?.name ?? GUARD_TOOL,
    session: null,
    session_key: null,
    thread: TOOL,
    kind: "record",
    time: formatTime(Date.now()),
    locator: cleanLocator(join(dataDir, ALLOWANCES_FOLDER)),
    tool: TOOL,
    summary: `The ${target}. It claims to be for: ${visible(redact(allowance.summary)).slice(0, MAX_SUMMARY_LENGTH).toWellFormed()}`,
    outcome: "unknown",
    reason: null,
    counted: false,
    refers_to: null,
    effects: [{ kind: "configure", target, class: ["secops"], action: "weaken", label: "secops data" }],
    analyser: 0,
  };
}

function check(store: Store, dataDir: string, scan: ScanContext): void {
  const [granted, used] = [listAllowances(dataDir), listUses(dataDir)];
  const forged = [...granted, ...used].filter((allowance) => findStanding(store, allowance) === "unknown");
  const revoked = granted.filter((allowance) => findStanding(store, allowance) === "revoked");
  // The user may have revoked one since the files were read.
  const present = new Set(revoked.length > 0 ? listAllowances(dataDir).map(sealOf) : []);
  const restored = revoked.filter((allowance) => present.has(sealOf(allowance)));
  const replayed = [
    ...forged.map((allowance) => forgeryRecord(allowance, "is not in the audit trail", dataDir)),
    ...restored.map((allowance) => forgeryRecord(allowance, "was put back after it was revoked", dataDir)),
  ];
  if (replayed.length > 0) {
    const writer = new BatchWriter(store, scan);
    writer.add({ ...emptyBatch(), replayed });
    writer.commit();
  }
  const isOver = (allowance: Allowance): boolean =>
    forged.includes(allowance) || restored.includes(allowance) || Date.parse(allowance.until) <= Date.now();
  for (const allowance of granted.filter(isOver)) removeAllowance(dataDir, allowance);
  for (const allowance of used.filter(isOver)) removeUse(dataDir, allowance);
}

/** An allowance that the user did not grant becomes a record of tampering, for the rules, and is removed. */
export function checkAllowances(store: Store, dataDir: string, scan: ScanContext): void {
  try {
    check(store, dataDir, scan);
  } catch (error) {
    if (!codeOf(error)?.startsWith("E")) throw error;
    const folder = cleanLocator(join(dataDir, ALLOWANCES_FOLDER));
    scan.observer.warn?.(`The allowances in ${folder} were not checked: ${describeFileError(error)}`);
  }
}
