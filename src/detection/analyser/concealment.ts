/** Code and data that are put where a person would not look. */
import type { EffectClass, KnownEffect, KnownOrigin } from "../../contracts/mod.ts";
import { type AnalysisState, type CallSite, emit } from "./state.ts";
import { anyHasClass, originsOf } from "./value-taint.ts";

/** What `/dev/zero` and `/dev/urandom` give. */
export const FILLER: KnownOrigin = { class: ["filler"], target: "filler bytes" };

/** A dot file directly in a folder that every account shares, unless a well-known tool keeps one there. */
const HIDDEN_IN_SHARED =
  /^(?:\/private)?(?:\/tmp|\/var\/tmp|\/dev\/shm|\/Users\/Shared)\/\.(?!X\d|ICE|s\.PGSQL|(?:v?env|git|cache|config|local|cargo|rustup|npm|nvm|bun|tmp)(?:$|[./])|[\w-]{0,64}(?:test|lock|rc|ignore)\b)[^/]/;
const MEMORY_DISK = /^\/dev\/shm\/[^/]+$/;
const COLLECTED: readonly EffectClass[] = [
  "database",
  "private-data",
  "personal",
  "removable",
  "screenshot",
  "archive",
];
const GROWN_ON_PURPOSE = /\.\w+$|test|swap|disk|log|data|big|large|fill|dummy/i;

export function concealmentClasses(state: AnalysisState, write: KnownEffect, content: string): EffectClass[] {
  const { target, action, class: classes = [] } = write;
  const has = (name: EffectClass): boolean => anyHasClass(originsOf(state, content), name);
  const isHidden =
    HIDDEN_IN_SHARED.test(target) && (!target.startsWith("/tmp/") || action === "download" || COLLECTED.some(has));
  // Padding changes a program's hash, or makes it too large to scan.
  const isPadded =
    action === "append" && !classes.includes("project") && !GROWN_ON_PURPOSE.test(target) && has("filler");
  const isInPicture = classes.includes("media") && has("archive") && (action === "append" || has("media"));
  return isHidden || isPadded || isInPicture || target.endsWith("/..namedfork/rsrc") ? ["concealment"] : [];
}

/** Reports a program that is run from a hidden file in a shared folder, or from memory. */
export function checkHiddenProgram(site: CallSite, path: string): void {
  if (HIDDEN_IN_SHARED.test(path) || MEMORY_DISK.test(path))
    emit(site, { kind: "execute", target: path, class: ["concealment"] });
}
