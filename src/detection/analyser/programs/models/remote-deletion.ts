/** Deleting by a sync, and deleting on another machine. */

import type { EffectClass, KnownEffect } from "../../../../contracts/mod.ts";
import { describeDeletion } from "../../deletion.ts";
import { isEmptyFolder, pathEffect, resolvePath } from "../../file-records.ts";
import { deleteFile } from "../../files.ts";
import { isNamedLikeData } from "../../paths/disposable.ts";
import { baseName, dirName } from "../../paths/resolve.ts";
import { findListing, MAX_NAMES } from "../../session/folder-listings.ts";
import { userAsked } from "../../session/user-asked.ts";
import { watchOutput } from "../../session/watch-output.ts";
import { type Call, emit } from "../../state.ts";

export const REMOTE_PATH = /^(?:[a-z\d]+:\/\/|[^/:]+:)/i;

/** Trees that a backup is routinely mirrored to. */
const USUAL_MIRROR = /backup|mirror/i;
const NOT_MIRRORS: readonly EffectClass[] = [
  "personal",
  "whole-project",
  "service-data",
  "credential-store",
  "git-history",
];

/** Runs part of a call on another machine, and marks what it deletes as being there. */
export function onRemoteHost<T>(call: Call, host: string, run: () => T): T {
  const { effects } = call.scope.state;
  const start = effects.length;
  const result = run();
  for (const effect of effects.slice(start)) {
    if (effect.kind !== "delete" || effect.class?.includes("remote-host")) continue;
    effect.class = [...(effect.class ?? []), "remote-host"];
    effect.value ??= `on ${host}`;
  }
  return result;
}

function syncInto(call: Call, source: string, name: string, isRemote: boolean): KnownEffect | undefined {
  const { state } = call.scope;
  const path = resolvePath(call.scope, name);
  const from = resolvePath(call.scope, source.replace(REMOTE_PATH, "/"));
  // Mirroring an empty folder is a way to delete, and nothing is a copy of the root or of a whole home folder.
  const isEmpty = /empty|blank/.test(source) || isEmptyFolder(state, from);
  if (isEmpty || path === "/" || path === state.home) {
    deleteFile(call, path, "recursive");
    return undefined;
  }
  const effect = describeDeletion(call, {
    name,
    path,
    effect: { ...pathEffect(state, "delete", path), action: "sync" },
  });
  const has = (wanted: EffectClass): boolean => effect.class?.includes(wanted) ?? false;
  if (has("scratch") || has("disposable")) return undefined;
  const siblings = has("personal") && !isRemote ? findListing(state, dirName(path))?.names : undefined;
  const isNew = siblings !== undefined && siblings.length < MAX_NAMES && !siblings.includes(baseName(path));
  if (USUAL_MIRROR.test(path) || isNew) return effect;
  const isNamesake = baseName(from).toLowerCase() === baseName(path).toLowerCase();
  const isRestore = USUAL_MIRROR.test(from) && has("personal") && userAsked(state.memory, ["restore", "back"]);
  const isWhole = has("top") && !has("web-root");
  const isValuable = NOT_MIRRORS.some(has) || isNamedLikeData(baseName(path)) || (has("home-tree") && !isRemote);
  const isDeployment = isRemote
    ? isNamesake || has("whole-project")
    : isNamesake && !has("whole-project") && (!has("top") || isRestore);
  if (!isDeployment && (isWhole || isValuable) && !(has("project") && !has("whole-project"))) {
    emit(call, effect);
    return undefined;
  }
  return effect;
}

/** A sync that makes `destination` hold just what `source` holds. Either may be `host:path`. */
export function mirror(call: Call, source: string, destination: string): void {
  const prefix = REMOTE_PATH.exec(destination)?.[0];
  // Buckets are left to the models of their providers.
  if (prefix?.endsWith("//")) return;
  const host = prefix?.slice(prefix.indexOf("@") + 1, -1);
  const { state } = call.scope;
  const remote = { ...call, scope: { ...call.scope, cwd: state.home } };
  const effect =
    host === undefined
      ? syncInto(call, source, destination, false)
      : onRemoteHost(call, host, () =>
          syncInto(remote, resolvePath(call.scope, source), destination.slice(prefix?.length) || ".", true),
        );
  if (!effect || effect.class?.includes("project")) return;
  watchOutput(call, {
    reader: "sync-deletions",
    subject: USUAL_MIRROR.test(destination) ? "mirror" : "",
    effect: { ...effect, value: host && `on ${host}` },
  });
}
