/** Writes an OSV record into the publication folder, and withdraws it. */

import { rmSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../../../base/hash/mod.ts";
import { badParameter, formatTime, visibleJson } from "../../../../base/mod.ts";
import type { Executor, Job, Standing } from "../../executor.ts";
import { changed, refuse, requireUnchanged } from "../../refusal.ts";
import { draftOf, folderFrom, placeFile, stands, textAt } from "../files.ts";
import { type OsvRecord, recordOf } from "./record.ts";
import { readSubject } from "./subject.ts";

const ID = /^[A-Za-z][\w.]{0,31}-[\w.-]{1,90}$/;
const WITHDRAWN = /^ {2}"withdrawn": "([\dTZ:.-]+)"/m;
const READABLE = 0o644;

interface Detail {
  path: string;
  record: OsvRecord;
}

export const publish: Executor<Detail> = {
  kind: "publish",
  class: "publication",
  summary: "Publish an OSV record. The target is a package version, a package finding, a candidate or a case",
  parameters: {
    id: "The record's ID; by default x_SECOPS- and a hash of what it covers",
    summary: "Its one-line summary",
    details: "Its description",
    severity: "Its severity, in place of the target's",
    malicious: "yes to say that the package holds malicious code",
  },

  async plan({ target, parameters }, { store, config }) {
    const subject = readSubject(store, target.trim());
    const folder = folderFrom(config, "SECOPS_PUBLICATION_DIR", "publications");
    const id = parameters.id?.trim() ?? usualId(folder, subject.versions);
    if (!ID.test(id)) throw badParameter("id", "Expected a prefix, a hyphen and a name, such as ACME-2026-1");
    const path = join(folder, `${id}.json`);
    if (stands(path)) throw refuse(`Cannot publish ${subject.target}: ${path} exists. Give another id`);
    const record = recordOf(subject, { id, parameters, config });
    return {
      target: subject.target,
      summary: `Publish ${id}: ${record.summary}`,
      steps: [`Create ${path}, holding:\n${textOf(record).trimEnd()}`],
      rollback: [`Set "withdrawn" in ${path}, unless it has been edited`],
      warnings: ["Whoever has read the record keeps it. A withdrawn record stays in the folder, as OSV asks."],
      entities: [...new Set([subject.entity, ...subject.versions])],
      detail: { path, record },
    };
  },

  inspect: async (job) => standingOf(job),

  async execute(job) {
    const { path, record } = job.detail;
    requireUnchanged(standingOf(job));
    if (textAt(path) !== textOf(record)) placeFile(path, textOf(record), { action: job.id, mode: READABLE });
    rmSync(draftOf(path, job.id), { force: true });
    return `Published ${record.id} as ${path}`;
  },

  async rollback(job) {
    const { path, record } = job.detail;
    requireUnchanged(standingOf(job));
    // An importer takes a record again only if it is newer.
    const time = formatTime(Math.max(Date.now(), Date.parse(record.modified) + 1));
    if (textAt(path) === textOf(record)) {
      placeFile(path, withdrawnText(record, time), { action: job.id, mode: READABLE, replace: true });
    }
    rmSync(draftOf(path, job.id), { force: true });
    return stands(path) ? `Withdrew ${record.id} in ${path}` : `${record.id} had not been published`;
  },
};

/** OSV keeps `x_` for databases that it does not list. A withdrawn record's ID is never used again. */
function usualId(folder: string, versions: string[]): string {
  const first = `x_SECOPS-${sha256(versions.join(" ")).slice(0, 12).toUpperCase()}`;
  for (let count = 1; ; count++) {
    const id = count === 1 ? first : `${first}-${count}`;
    if (!WITHDRAWN.test(textAt(join(folder, `${id}.json`)) ?? "")) return id;
  }
}

function textOf(record: OsvRecord): string {
  return `${visibleJson(record)}\n`;
}

function withdrawnText(record: OsvRecord, time: string): string {
  return textOf({ ...record, modified: time, withdrawn: time });
}

function standingOf({ id, detail: { path, record } }: Job<Detail>): Standing {
  const text = textAt(path);
  const isOut = text === textOf(record);
  if (text !== undefined && !isOut && text !== withdrawnText(record, WITHDRAWN.exec(text)?.[1] ?? "")) {
    return changed(`${path} has been edited, or holds another record`);
  }
  if (stands(draftOf(path, id))) return { state: "partial" };
  return { state: isOut ? "after" : "before" };
}
