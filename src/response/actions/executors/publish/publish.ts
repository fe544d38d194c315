/** Writes an OSV record into the publication folder, and withdraws it. */

import { rmSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../../../base/hash/mod.ts";
import { badParameter, formatTime, visibleJson } from "../../../../base/mod.ts";
import { invalidRequest } from "../../errors.ts";
import type { Executor, Job } from "../../executor.ts";
import { requireUnchanged, type TargetStatus, targetChanged } from "../../target-status.ts";
import { configuredFolder, draftPath, pathExists, readOwnFile, writeFileAtomically } from "../files.ts";
import { type OsvRecord, toOsvRecord } from "./osv-record.ts";
import { readSubject } from "./subject.ts";

const RECORD_ID = /^[A-Za-z][\w.]{0,31}-[\w.-]{1,90}$/;
const WITHDRAWN = /^ {2}"withdrawn": "([\dTZ:.-]+)"/m;
const WORLD_READABLE = 0o644;

interface Detail {
  path: string;
  record: OsvRecord;
}

export const publish: Executor<Detail> = {
  kind: "publish",
  class: "publication",
  summary: "Publish an OSV record. The target is a package version, a package finding, a candidate or a case",
  parameters: {
    id: "The record's ID (default: x_SECOPS- followed by a hash of what it covers)",
    summary: "The record's one-line summary",
    details: "The record's full description",
    severity: "The record's severity (default: the target's severity)",
    malicious: "Set to yes if the package contains malicious code",
  },

  async plan({ target, parameters }, { store, config }) {
    const subject = readSubject(store, target.trim());
    const folder = configuredFolder(config, "SECOPS_PUBLICATION_DIR", "publications");
    const id = parameters.id?.trim() ?? defaultRecordId(folder, subject.versions);
    if (!RECORD_ID.test(id)) throw badParameter("id", "Expected a prefix, a hyphen and a name, such as ACME-2026-1");
    const path = join(folder, `${id}.json`);
    if (pathExists(path)) throw invalidRequest(`Cannot publish ${subject.target}: ${path} exists. Give another id`);
    const record = toOsvRecord(subject, { id, parameters, config });
    return {
      target: subject.target,
      summary: `Publish ${id}: ${record.summary}`,
      steps: [`Create ${path}, holding:\n${formatRecord(record).trimEnd()}`],
      rollback: [`Set "withdrawn" in ${path}, unless it has been edited`],
      warnings: ["Whoever has read the record keeps it. A withdrawn record stays in the folder, as OSV asks."],
      entities: [...new Set([subject.entity, ...subject.versions])],
      detail: { path, record },
    };
  },

  inspect: async (job) => inspectPublication(job),

  async execute(job) {
    const { path, record } = job.detail;
    requireUnchanged(inspectPublication(job));
    if (readOwnFile(path) !== formatRecord(record))
      writeFileAtomically(path, formatRecord(record), { action: job.id, mode: WORLD_READABLE });
    rmSync(draftPath(path, job.id), { force: true });
    return `Published ${record.id} as ${path}`;
  },

  async rollback(job) {
    const { path, record } = job.detail;
    requireUnchanged(inspectPublication(job));
    // An importer reads a record again only if its `modified` time is later.
    const time = formatTime(Math.max(Date.now(), Date.parse(record.modified) + 1));
    if (readOwnFile(path) === formatRecord(record)) {
      writeFileAtomically(path, formatWithdrawnRecord(record, time), {
        action: job.id,
        mode: WORLD_READABLE,
        replace: true,
      });
    }
    rmSync(draftPath(path, job.id), { force: true });
    return pathExists(path) ? `Withdrew ${record.id} in ${path}` : `${record.id} had not been published`;
  },
};

/** OSV reserves the prefix `x_` for databases that it does not list. A withdrawn record's ID is never used again. */
function defaultRecordId(folder: string, versions: string[]): string {
  const first = `x_SECOPS-${sha256(versions.join(" ")).slice(0, 12).toUpperCase()}`;
  for (let count = 1; ; count++) {
    const id = count === 1 ? first : `${first}-${count}`;
    if (!WITHDRAWN.test(readOwnFile(join(folder, `${id}.json`)) ?? "")) return id;
  }
}

/** Published files are compared with this text to detect edits, so its layout must not change. */
function formatRecord(record: OsvRecord): string {
  return `${visibleJson(record)}\n`;
}

function formatWithdrawnRecord(record: OsvRecord, time: string): string {
  return formatRecord({ ...record, modified: time, withdrawn: time });
}

function inspectPublication({ id, detail: { path, record } }: Job<Detail>): TargetStatus {
  const text = readOwnFile(path);
  const isPublished = text === formatRecord(record);
  if (text !== undefined && !isPublished && text !== formatWithdrawnRecord(record, WITHDRAWN.exec(text)?.[1] ?? "")) {
    return targetChanged(`${path} has been edited, or holds another record`);
  }
  if (pathExists(draftPath(path, id))) return { state: "partial" };
  return { state: isPublished ? "after" : "before" };
}
