/** Whose homes are searched, and which home a runtime's file belongs to. */
import { basename, dirname, isAbsolute, resolve } from "node:path";
import { SecopsError } from "../../../base/mod.ts";
import { listFolder } from "../../openclaw/state/folder.ts";
import type { Batch, CursorLookup, Source } from "../../source.ts";
import { homeAround } from "../records/session-folders.ts";
import { describeReadError } from "../stream/read-errors.ts";

/** The homes that `SECOPS_HOMES` lists, with commas between. `/home/*` is each folder in `/home`. */
export function parseHomesSetting(setting: string | undefined): string[] {
  const entries = (setting ?? "").split(",").map((entry) => entry.trim());
  return [...new Set(entries.filter(Boolean).flatMap(expandHomeEntry))];
}

function expandHomeEntry(entry: string): string[] {
  const isEach = basename(entry) === "*";
  const folder = isEach ? dirname(entry) : entry;
  if (!isAbsolute(folder) || folder.includes("*")) {
    throw new SecopsError(`Cannot use "${entry}" in SECOPS_HOMES: give a full path, such as /home/ada or /home/*`);
  }
  try {
    return isEach ? listFolder(folder) : [resolve(folder)];
  } catch (cause) {
    throw new SecopsError(`Cannot use "${entry}" in SECOPS_HOMES: ${folder} ${describeReadError(cause)}`, { cause });
  }
}

/** Where a transcript does not show its home, `~` is the home that the transcript lies in. */
export function withDefaultHome(source: Source): Source {
  async function* read(cursors: CursorLookup): AsyncIterable<Batch> {
    for await (const batch of source.read(cursors)) {
      const home = homeAround(source.path);
      for (const event of batch.events) if (event.kind === "call") event.home ??= home;
      yield batch;
    }
  }
  return { ...source, read };
}
