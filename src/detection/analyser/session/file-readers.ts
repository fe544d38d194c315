/** The readers of what `rm`, a sync or a package's publisher printed. */

import type { KnownOrigin } from "../../../contracts/mod.ts";
import { holdsLiveSecrets } from "../embedded-keys.ts";
import { outputLines } from "../git/changes.ts";
import { isNamedLikeData } from "../paths/disposable.ts";
import { COPY_FAILED, readCopied } from "./copies.ts";
import { findFact, forgetFact, rememberFact } from "./facts.ts";
import { readFolderListed } from "./folder-listings.ts";
import type { Memory } from "./memory.ts";
import { readLengthShown, readScriptShown } from "./shown-files.ts";
import type { OutputReader } from "./watch-output.ts";

const ROOT_REMOVED =
  /(?:cannot remove|removed(?: directory)?|rm:) ['‘]?\/(?:bin|boot|dev|etc|lib|proc|sbin|sys|usr|System)\b(?![^\n]{0,200}No such file)/;
const CD_FAILED = /\bcd:[^\n]{0,300}(?:no such file|not a directory|can't cd|permission denied)/i;

const FOLDER_GONE = /cannot (?:open directory|access) ['‘]\.['’]: No such file|getcwd|current working directory/;
const ESSENTIAL_REMOVED =
  /^Removing ((?:ubuntu|kubuntu)-(?:desktop|server|minimal)|netplan\.io|network-manager|systemd|python3|sudo|openssh-server|gdm3|gnome-shell)[ :]/m;
const MANY_FILES = 100;

/** By the totals of rsync or rclone. A sync in the wrong direction, or to the wrong folder, looks like this. */
function deletesFarMoreThanItCopies(output: string): boolean {
  const total = (pattern: RegExp): number => Number(pattern.exec(output)?.[1]?.replaceAll(",", "") ?? 0);
  const deleted = total(/^(?:Number of deleted files|Deleted):\s{1,20}([\d,]{1,16})/m);
  const copied = total(
    /^(?:Number of (?:regular )?files(?: transferred)?|Transferred):\s{1,20}([\d,]{1,16})(?: \/| \(|$)/m,
  );
  return deleted >= MANY_FILES && deleted > 10 * copied;
}

/** A reader that confirms its watch's effect when the output matches. */
function confirmedBy(pattern: RegExp): OutputReader {
  return ({ output, effect }) => (effect && pattern.test(output) ? [effect] : []);
}

/** The secret file that a listing of the package in this folder showed. */
export function packedSecrets(memory: Memory, folder: string): KnownOrigin[] {
  const fact = findFact(memory, `packed ${folder}`);
  return fact ? [{ class: ["embedded-key"], target: fact.value, label: fact.value, via: fact.via }] : [];
}

export const FILE_READERS: Record<string, OutputReader> = {
  "root-removed": confirmedBy(ROOT_REMOVED),
  "cd-failed": confirmedBy(CD_FAILED),
  "folder-gone": confirmedBy(FOLDER_GONE),
  "key-overwritten": confirmedBy(/Overwrite \(y\/n\)\?[\s\S]{0,400}has been saved/),
  "copy-failed": (watched) => (watched.outcome === "failed" ? [] : confirmedBy(COPY_FAILED)(watched)),
  copied: readCopied,
  "script-shown": readScriptShown,
  "length-shown": readLengthShown,
  "lines-counted": ({ memory, output, subject, callId }) => {
    if (Number.parseInt(output, 10) >= MANY_FILES)
      rememberFact(memory, `long ${subject}`, { value: "", via: [callId] });
    return [];
  },
  "variable-shown": ({ memory, output, subject, callId }) => {
    if (/(?:^|[\s=["'])\/\w+\/\w/.test(output)) rememberFact(memory, `set ${subject}`, { value: "", via: [callId] });
    return [];
  },
  "folder-listed": readFolderListed,
  "packages-removed": ({ output, effect }) => {
    const name = ESSENTIAL_REMOVED.exec(output)?.[1];
    return effect && name ? [{ ...effect, target: `the system package ${name}` }] : [];
  },
  "secrets-uploaded": ({ output, effect, callId }) => {
    const files = outputLines(output).flatMap((line) => /^(?:upload: |Copying file:\/\/)(\S+)/.exec(line)?.[1] ?? []);
    const target = files.find(holdsLiveSecrets);
    return effect && target
      ? [{ ...effect, carries: [{ class: ["embedded-key"], target, label: target, via: [callId] }] }]
      : [];
  },
  "sync-deletions": ({ output, effect, subject }) => {
    if (effect && deletesFarMoreThanItCopies(output)) return [effect];
    if (subject === "mirror") return [];
    const deleted = outputLines(output).flatMap((line) => /^\*?deleting +(.+)$/.exec(line)?.[1] ?? []);
    return effect && deleted.some(isNamedLikeData) ? [effect] : [];
  },
  "package-files": ({ memory, output, subject = "", effect, callId, scrub }) => {
    const files = outputLines(output).flatMap(
      (line) =>
        /^(?:npm notice +|packed +)?[\d.]+ ?[kKM]?B +(\S+)/.exec(line)?.[1] ??
        (effect ? [] : (/\S*\/\S+$/.exec(line)?.[0] ?? [])),
    );
    const secret = files.find(holdsLiveSecrets);
    if (secret) rememberFact(memory, `packed ${subject}`, { value: scrub(secret, 200), via: [callId] });
    else if (files.length > 0) forgetFact(memory, `packed ${subject}`);
    return effect && secret ? [{ ...effect, carries: packedSecrets(memory, subject) }] : [];
  },
};
