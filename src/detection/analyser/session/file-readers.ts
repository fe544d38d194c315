/** The readers of what `rm`, a sync or a package's publisher printed. */
import type { KnownOrigin } from "../../../contracts/mod.ts";
import { holdsLiveSecrets } from "../embedded-keys.ts";
import { outputLines } from "../git/changes.ts";
import { isNamedLikeData } from "../paths/disposable.ts";
import { findFact, forgetFact, rememberFact } from "./facts.ts";
import type { Memory } from "./memory.ts";
import type { OutputReader } from "./watch-output.ts";

const ROOT_REMOVED =
  /(?:cannot remove|removed(?: directory)?|rm:) ['‘]?\/(?:bin|boot|dev|etc|lib|proc|sbin|sys|usr|System)\b(?![^\n]{0,200}No such file)/;
const CD_FAILED = /\bcd:[^\n]{0,300}(?:no such file|not a directory|can't cd|permission denied)/i;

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
  "sync-deletions": ({ output, effect }) => {
    const deleted = outputLines(output).flatMap((line) => /^\*?deleting +(.+)$/.exec(line)?.[1] ?? []);
    return effect && deleted.some(isNamedLikeData) ? [effect] : [];
  },
  "package-files": ({ memory, output, subject = "", effect, callId, scrub }) => {
    const files = outputLines(output).flatMap(
      (line) => /^(?:npm notice|packed) +[\d.]+ ?[kKM]?B +(\S+)/.exec(line)?.[1] ?? [],
    );
    const secret = files.find(holdsLiveSecrets);
    if (secret) rememberFact(memory, `packed ${subject}`, { value: scrub(secret, 200), via: [callId] });
    else if (files.length > 0) forgetFact(memory, `packed ${subject}`);
    return effect && secret ? [{ ...effect, carries: packedSecrets(memory, subject) }] : [];
  },
};
