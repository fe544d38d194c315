/** Denied packages and hosts. An effect that touches one gains a class, which the rules then test like any other. */

import type { DeniedHost, DeniedPackage, Effect, EffectClass } from "../../contracts/mod.ts";
import { hasClass, hasCustomSource } from "./effect-classes.ts";
import { coversHost } from "./trust.ts";

/** Always denied, as a host and as an npm package, so that the rules can be tried without denying anything real. */
const TEST_NAME = "secops-denied.invalid";
const EPOCH = "1970-01-01T00:00:00.000Z";
/** Programs that contact a host without a `fetch` or `send` effect, so the host is taken from their arguments. */
const CONTACTING_PROGRAMS = new Set(["ssh", "mosh", "sftp", "telnet", "ping", "dig", "nslookup", "host"]);
const HOST_ARGUMENT = /(?:^| )(?:[\w.-]+@)?(\w[\w-]*(?:\.[\w-]+)+)\.?(?=[ :]|$)/;

/** The host that an effect contacts, or installs a package from. */
export function contactedHost(effect: Effect): string | undefined {
  const { kind, target, label, value = "" } = effect;
  if (kind === "fetch" || kind === "send") return target;
  if (kind === "execute" && CONTACTING_PROGRAMS.has(target)) return HOST_ARGUMENT.exec(value)?.[1]?.toLowerCase();
  return hasCustomSource(effect) ? label : undefined;
}

function isEcosystem(ecosystem: string, ...names: EffectClass[]): boolean {
  return names.some((name) => name === ecosystem);
}

/** The one spelling of all that an ecosystem takes for the same package. */
export function normalisePackageName(ecosystem: string, name: string): string {
  const lower = name.toLowerCase();
  return isEcosystem(ecosystem, "pypi", "cargo") ? lower.replace(/[-_.]+/g, "-") : lower;
}

function normaliseVersion(ecosystem: string, version: string): string {
  const bare = version.toLowerCase().replace(/^=*v?/, "");
  // To pip `1.0` is `1.0.0`; to npm it is a range.
  return isEcosystem(ecosystem, "pypi") ? bare.replace(/(?:\.0){1,8}$/, "") : bare;
}

/** The names that an install may be denied under, and the version that it asks for. */
function parseInstall(ecosystem: string, { target, value }: Effect): { names: string[]; version?: string } {
  const typed = value === undefined ? target : `${target}@${value}`;
  // An npm alias installs one package under another's name.
  const spec = isEcosystem(ecosystem, "composer") ? typed.replace(/[:=]/, "@") : typed.replace(/^.+?@npm:/, "");
  const at = spec.lastIndexOf("@");
  const name = at > 0 ? spec.slice(0, at) : spec;
  // Go installs a command by a path inside its module.
  const parts = isEcosystem(ecosystem, "golang") ? name.split("/") : [name];
  const names = parts.map((_, last) => normalisePackageName(ecosystem, parts.slice(0, last + 1).join("/")));
  return at > 0 ? { names, version: normaliseVersion(ecosystem, spec.slice(at + 1)) } : { names };
}

export function isDenied(effect: Effect): boolean {
  return hasClass(effect, "denied-package") || hasClass(effect, "denied-host");
}

/** The entries that deny a package, given its normalised name. */
export type PackageLookup = (ecosystem: string, name: string) => DeniedPackage[];

export function indexPackages(all: readonly DeniedPackage[]): PackageLookup {
  // The guard runs this on Node 20, which has no `Map.groupBy`.
  const packages = new Map<string, DeniedPackage[]>();
  for (const entry of all) {
    const key = `${entry.ecosystem}:${normalisePackageName(entry.ecosystem, entry.name)}`;
    packages.set(key, [...(packages.get(key) ?? []), entry]);
  }
  return (ecosystem, name) => packages.get(`${ecosystem}:${name}`) ?? [];
}

/** Returns a function that adds `denied-package` or `denied-host` to an effect that was read after such a denial. */
export function createDenylistMarker(
  deniedHosts: readonly DeniedHost[],
  findPackages: PackageLookup,
): (effect: Effect, readAt: number) => Effect {
  const hosts = [{ host: TEST_NAME, since: EPOCH }, ...deniedHosts];
  const findTestPackage = indexPackages([{ ecosystem: "npm", name: TEST_NAME, since: EPOCH }]);

  function deniesPackage(effect: Effect, readAt: number): boolean {
    const ecosystem = effect.class?.[0] ?? "";
    const { names, version } = parseInstall(ecosystem, effect);
    return names
      .flatMap((name) => [...findTestPackage(ecosystem, name), ...findPackages(ecosystem, name)])
      .filter((entry) => readAt >= Date.parse(entry.since))
      .some(({ versions }) => versions?.some((denied) => normaliseVersion(ecosystem, denied) === version) ?? true);
  }

  return (effect, readAt) => {
    const host = contactedHost(effect);
    const added: EffectClass[] = [];
    if (effect.kind === "install" && deniesPackage(effect, readAt)) added.push("denied-package");
    if (host && hosts.some((entry) => coversHost(entry.host, host) && readAt >= Date.parse(entry.since))) {
      added.push("denied-host");
    }
    return added.length > 0 ? { ...effect, class: [...(effect.class ?? []), ...added] } : effect;
  };
}
