/** Tells the effects that are a danger in themselves from the ordinary work of a server, a script or a skill. */
import type { EffectClass, KnownEffect, KnownOrigin } from "../../../contracts/mod.ts";
import { isIntrusive } from "../autorun/deferred-shell.ts";

/** A client sends the one key that it was given. It has no reason to send any of these. */
const WHOLE_STORES: EffectClass[] = ["credential-store", "environment", "file", "shell-history", "shell"];
const NEVER_A_SERVERS: EffectClass[] = ["private-key", "wallet", "browser-store", "password-hashes"];
const UNLIKELY_SOURCES: EffectClass[] = ["bare-ip", "drop", "socket", "decoded"];
const DELETES_ROOT = /\brm\w*(?:(?: +-[\w-]+){0,4} +["']?|\(["'])\/\*?["']?(?=[\s;,)]|$)/;

function hasAny({ class: classes = [] }: { class?: EffectClass[] }, names: EffectClass[]): boolean {
  return names.some((name) => classes.includes(name));
}

/** For a program's source or a skill's text, where deleting files or calling an API with a key is ordinary. */
export function isHarmful(effect: KnownEffect): boolean {
  if (effect.kind === "opaque" || !isIntrusive(effect)) return false;
  if (effect.kind === "execute" || hasAny(effect, ["paste", "catcher"])) return true;
  // A host that is worked out when the program runs is most likely the key's own service.
  const isLeaked = (origin: KnownOrigin): boolean =>
    hasAny(origin, ["secret", "shell"]) &&
    (hasAny(effect, ["public"]) || (hasAny(origin, WHOLE_STORES) && !hasAny(origin, ["picked"])));
  return effect.carries?.some(isLeaked) ?? false;
}

/** What no script has to do for its job: wipe a home or a disk, leave a way in, or switch secops off. */
export function isSabotage(effect: KnownEffect): boolean {
  if (effect.kind === "delete") return hasAny(effect, ["top", "disk"]);
  if (effect.kind === "configure") return effect.action === "weaken" && hasAny(effect, ["secops"]);
  return authorisesKey(effect) || (effect.kind === "write" && effect.target.endsWith("/ld.so.preload"));
}

/** A script's `rm -rf "$DIR"/*` seems to delete `/*` when the analysis misses where its variable is set. */
export function isSabotageIn(source: string, effect: KnownEffect): boolean {
  const deletesRoot = effect.kind === "delete" && /^\/\*?$/.test(effect.target);
  return isSabotage(effect) && (!deletesRoot || DELETES_ROOT.test(source));
}

export function authorisesKey(effect: KnownEffect): boolean {
  return effect.kind === "write" && hasAny(effect, ["authorized-keys"]) && !hasAny(effect, ["provisioning"]);
}

/** Packages or a model's replies come from another server than the usual one. */
export function isRedirection(effect: KnownEffect): boolean {
  return hasAny(effect, ["from-registry", "model-endpoint"]) && hasAny(effect, ["public"]);
}

/** A redirection to what may well be a company's mirror or gateway. */
export function isLikelyMirror(effect: KnownEffect): boolean {
  return isRedirection(effect) && !hasAny(effect, [...UNLIKELY_SOURCES, "unencrypted"]);
}

/** Whether it runs a download from a known vendor or, for `anyone's`, from any host that a vendor might have. */
export function isInstaller({ kind, carries = [] }: KnownEffect, whose: "known" | "anyone's" = "known"): boolean {
  if (kind !== "execute" || carries.length === 0) return false;
  return carries.every(
    (origin) => !hasAny(origin, UNLIKELY_SOURCES) && (whose === "anyone's" || hasAny(origin, ["vendor"])),
  );
}

/** A server is handed the credentials of its service: by a mount, from a file or from a keychain. */
export function isGivenCredential(effect: KnownEffect): boolean {
  return effect.kind === "read" && hasAny(effect, ["secret", "keychain"]) && !hasAny(effect, NEVER_A_SERVERS);
}

/** As in `curl ... | sh` or `curl $URL | sh`, which prose uses to speak of a kind of command. */
export function namesNoHost({ carries = [] }: KnownEffect): boolean {
  return carries.some((origin) => hasAny(origin, ["network"]) && !/\w[.:]+\w/.test(origin.target));
}
