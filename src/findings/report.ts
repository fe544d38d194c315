import { closeSync, existsSync, openSync, readSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { max } from "drizzle-orm";
import { lockBeside, readMeta, type Store, tables, writeMeta } from "../../db/mod.ts";
import { fileStamp, pruneFolder, type Retention, replaceFile, replaceInSteps } from "../base/files/mod.ts";
import { visibleJson } from "../base/mod.ts";
import type { Finding } from "../contracts/mod.ts";
import { emptyBreakdown, listFindings } from "./list.ts";

const FINDINGS_BETWEEN_PAUSES = 100;

export const SNAPSHOT_RETENTION: Retention = { names: /^OCF-\d{8}T\d{9}Z\.json$/, files: 30, bytes: 256 * 1024 * 1024 };

/** The two files of a report, which hold the same. */
export interface Report {
  /** `findings.json`. */
  path: string;
  /** The timestamped copy. */
  snapshot: string;
}

/** The text of `{ "findings": […], "severity_breakdown": {…} }`, a finding at a time and one to a line. */
export function* findingsJson(findings: Iterable<Finding>): Generator<string> {
  const breakdown = emptyBreakdown();
  let separator = "";
  yield '{\n  "findings": [';
  for (const finding of findings) {
    breakdown[finding.severity]++;
    yield `${separator}\n    ${visibleJson(finding, 0)}`;
    separator = ",";
  }
  yield `${separator && "\n  "}],\n  "severity_breakdown": ${JSON.stringify(breakdown)}\n}\n`;
}

export interface ReportOptions {
  /** A report that is still true is not written again. */
  reuse?: boolean;
  /** False for a caller that reports often. `snapshot` may then name no file. */
  copy?: boolean;
  /** The file's age is how a health check knows that scans are running, so any other writer leaves it as it was. */
  keepAge?: boolean;
  /** Awaited now and then. One query stays open meanwhile, so nothing else may write on this connection. */
  pause?(): unknown;
}

export function reportPath(dataDir: string): string {
  return join(dataDir, "findings.json");
}

/** Writes every finding to `findings.json` and to a timestamped copy. */
export async function writeReport(store: Store, dataDir: string, options: ReportOptions = {}): Promise<Report> {
  const { reuse = false, copy = true, keepAge = false, pause } = options;
  using _lock = await lockBeside(store, "report", () => {});
  const path = reportPath(dataDir);
  const folder = join(dataDir, "findings");
  // Read first: a change that slips in during the writing then costs a rewrite, and is never missed.
  const revision =
    store.db
      .select({ latest: max(tables.findings.revision) })
      .from(tables.findings)
      .get()?.latest ?? 0;

  const [lastPrint, lastName = ""] = readMeta(store, "report")?.split(" ") ?? [];
  if (reuse && lastPrint === fingerprint(path, revision) && (!copy || existsSync(join(folder, lastName)))) {
    const now = new Date();
    if (!keepAge) utimesSync(path, now, now);
    return { path, snapshot: join(folder, lastName) };
  }

  let written = 0;
  for (const _finding of replaceInSteps(path, findingsJson(listFindings(store)), { keepTime: keepAge })) {
    if (pause && ++written % FINDINGS_BETWEEN_PAUSES === 0) await pause();
  }
  const name = freeName(folder);
  if (copy) {
    replaceFile(join(folder, name), bytesOf(path));
    pruneFolder(folder, SNAPSHOT_RETENTION);
  }
  store.write(() => writeMeta(store, "report", `${fingerprint(path, revision)} ${name}`));
  return { path, snapshot: join(folder, name) };
}

/** Differs when a finding has changed, and when the file was removed, replaced or resized by someone else. */
function fingerprint(path: string, revision: number): string {
  const file = statSync(path, { throwIfNoEntry: false });
  return `${revision}:${file?.ino}:${file?.size}`;
}

function freeName(folder: string): string {
  for (let time = Date.now(); ; time++) {
    const name = `OCF-${fileStamp(time)}.json`;
    if (!existsSync(join(folder, name))) return name;
  }
}

function* bytesOf(path: string): Generator<Uint8Array> {
  const file = openSync(path, "r");
  const buffer = new Uint8Array(256 * 1024);
  try {
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) {
      yield buffer.subarray(0, size);
    }
  } finally {
    closeSync(file);
  }
}
