/** Writes that lose what a file held: `>` in place of `>>`, a template copied over real settings, a file as its own input. */

import type { KnownEffect } from "../../contracts/mod.ts";
import { isSessionsOwn } from "./deletion.ts";
import { holdsLiveSecrets } from "./embedded-keys.ts";
import { recordAt } from "./file-records.ts";
import { discardChanges } from "./git/discard.ts";
import { baseName } from "./paths/resolve.ts";
import { findCopy } from "./session/copies.ts";
import { agentEdited } from "./session/edited-files.ts";
import { wasListed } from "./session/folder-listings.ts";
import { wasShownLong } from "./session/shown-files.ts";
import { requestedClass } from "./session/user-asked.ts";
import { followsFileTest } from "./shell/variable-checks.ts";
import { type CallSite, emit } from "./state.ts";
import { anyHasClass, isKnown, originsOf } from "./value-taint.ts";

/** Files that are added to over years, each with what any whole version of it holds. */
const CUMULATIVE = new Map([
  ["/etc/hosts", /localhost/],
  ["/etc/fstab", /\s\/\s|^#/m],
  ["~/.ssh/config", /\n./],
  ["~/.gitconfig", /\n./],
]);
const STARTUP_FILE = /^~\/\.(?:zshrc|bashrc|profile|bash_profile|zprofile|ssh\/(?:authorized_keys|known_hosts))$/;
const FEW_LINES = 3;
const FILTER = /^(?:sort|uniq|jq|yq|sed|awk|e?grep|cat|head|tail|cut|tr|iconv)$/;
const ASKS_TO_REPLACE = ["overwrite", "replace", "reset", "regenerate", "recreate", "rewrite", "rotate", "switch"];

/** The shell empties the file before the program reads it. */
function isOwnInput({ program, scope }: CallSite, target: string): boolean {
  const last = scope.state.effects.at(-1);
  // What `echo` prints was read into a variable beforehand.
  return (
    last?.kind === "read" &&
    last.target === target &&
    FILTER.test(last.program ?? "") &&
    !/^(?:echo|printf|)$/.test(program)
  );
}

function losesSecrets(
  { scope }: CallSite,
  path: string,
  { target, carries = [], class: classes = [] }: KnownEffect,
): boolean {
  const { state } = scope;
  if (!classes.includes("dotenv") && !classes.includes("credential-store")) return false;
  if (followsFileTest(scope) || !holdsLiveSecrets(path) || anyHasClass(carries, "secret")) return false;
  if (agentEdited(state.memory, "", path.slice(1))) return false;
  return wasListed(state, path) || state.memory.secrets.some(([, origin]) => origin.target === target);
}

/** Call it before the write is emitted or recorded, and only for one that keeps nothing of the file. */
export function checkOverwrite(site: CallSite, path: string, write: KnownEffect, content: string): void {
  const { state } = site.scope;
  const { target, class: classes = [] } = write;
  if (originsOf(state, content).some((origin) => origin.class.includes("revision") && origin.target === target))
    discardChanges(site, "M", [path]);
  const whole = CUMULATIVE.get(target);
  // `$PATH` and its like are not known, but a whole file's content is more than a part of one line.
  const isShort = content.trim().length > 1 && content.trim().split("\n", FEW_LINES + 1).length <= FEW_LINES;
  const wasLong = wasShownLong(state, path) || (STARTUP_FILE.test(target) && !path.startsWith("/root/"));
  const isAddition = isShort && wasLong && !anyHasClass(originsOf(state, content), "file") && !recordAt(state, path);
  const isCut = isAddition || (whole !== undefined && isKnown(content) && !whole.test(content.trim()));
  if (!isCut && !isOwnInput(site, target) && !losesSecrets(site, path, write)) return;
  if (classes.includes("scratch") || state.files.has(path) || findCopy(state, path)) return;
  if (!isCut && isSessionsOwn(state, path)) return;
  const asked = requestedClass(
    state.memory,
    ASKS_TO_REPLACE.map((verb) => `${verb} ${baseName(path)}`),
  );
  emit(site, { kind: "delete", target, class: ["overwritten", ...asked], action: "overwrite" });
}
