/** Whose homes are searched, and which home a runtime's file belongs to. */
import { basename, dirname, isAbsolute, resolve } from "node:path";
import { isWithin } from "../../../base/files/mod.ts";
import { SecopsError } from "../../../base/mod.ts";
import type { CallEvent } from "../../../contracts/mod.ts";
import { findTemporaryHome, isTemporary } from "../../../detection/analyser/mod.ts";
import type { Account } from "../../reader.ts";
import type { RuntimeContext } from "../../runtime.ts";
import type { Source } from "../../source.ts";
import { describeReadError } from "../stream/read-errors.ts";
import { listFolder } from "./paths.ts";
import { wrapSource } from "./wrap-source.ts";

/** Our own account, followed by one for each home in `SECOPS_HOMES`. */
export function listAccounts(ours: Account): Account[] {
  const others = parseHomesSetting(ours.env.SECOPS_HOMES).filter((home) => home !== resolve(ours.home));
  return [ours, ...others.map(otherAccount)];
}

/** It gets none of our variables: they do not apply to it, and its configuration must not see our tokens. */
export function otherAccount(home: string): Account {
  return { env: { HOME: home }, home };
}

/** The homes are separated by commas. `/home/*` stands for each folder in `/home`. */
function parseHomesSetting(setting: string | undefined): string[] {
  const entries = (setting ?? "").split(",").map((entry) => entry.trim());
  return [...new Set(entries.filter(Boolean).flatMap(expandHomeEntry))];
}

function expandHomeEntry(entry: string): string[] {
  const isWildcard = basename(entry) === "*";
  const folder = isWildcard ? dirname(entry) : entry;
  if (!isAbsolute(folder) || folder.includes("*")) {
    throw new SecopsError(`Cannot use "${entry}" in SECOPS_HOMES: give a full path, such as /home/ada or /home/*`);
  }
  try {
    return isWildcard ? listFolder(folder) : [resolve(folder)];
  } catch (cause) {
    throw new SecopsError(`Cannot use "${entry}" in SECOPS_HOMES: ${folder} ${describeReadError(cause)}`, { cause });
  }
}

/** If a transcript does not show what `~` stands for, its calls get the home that contains the transcript. */
export function withDefaultHome(source: Source, findHome: RuntimeContext["findHome"]): Source {
  return wrapSource(source, async function* (batches) {
    for await (const batch of batches) {
      const home = findHome(source.path);
      for (const event of batch.events)
        if (event.kind === "call" && !event.exported) event.home = chooseHome(event, home);
      yield batch;
    }
  });
}

/** A transcript may have been copied, so its own place counts first only if the call works in it or names it. */
function chooseHome({ home, cwd = "", text }: CallEvent, aroundTranscript: string | undefined): string | undefined {
  if (aroundTranscript !== undefined && isTemporary(aroundTranscript)) {
    if (isWithin(cwd, aroundTranscript) || text.includes(`${aroundTranscript}/`)) return aroundTranscript;
  }
  return home ?? findTemporaryHome(cwd) ?? aroundTranscript;
}
