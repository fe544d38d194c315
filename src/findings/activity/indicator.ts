/** What one indicator may mean. */
import { isIP } from "node:net";
import { PackageURL } from "packageurl-js";
import type { ListedKind } from "../../contracts/mod.ts";
import { addressOf, type HostPattern, parseHost } from "./hosts.ts";

export interface PackagePattern {
  ecosystem?: string;
  name: string;
  version?: string;
}

/** One thing that a line may mean. */
export type Meaning =
  | { kind: "domain" | "address"; host: HostPattern }
  | { kind: "url"; host: HostPattern; rest: string }
  | { kind: "package"; package: PackagePattern }
  | { kind: "path"; path: string };

/** The analyser's ecosystems, each with its other names. */
const ECOSYSTEMS = new Map(
  [
    "npm node yarn",
    "pypi pip python",
    "cargo crates crates.io rust",
    "gem rubygems ruby",
    "golang go",
    "composer packagist",
    "system deb apt rpm apk brew",
    "skill",
    "plugin",
  ].flatMap((line) => line.split(" ").map((name, _, [own]) => [name, own as string])),
);

const LABELS = new Map<string, ListedKind>(
  Object.entries({
    domain: "domain host hostname fqdn domain-name",
    address: "address ip ipv4 ipv6 cidr ip-dst ip-src",
    url: "url uri",
    package: "package",
    path: "path file filename filepath",
  }).flatMap(([kind, names]) => names.split(" ").map((name) => [name, kind as ListedKind])),
);

const PATH_START = /^(?:[/~]|\.{1,2}\/|\$\{?HOME\b|\*\*?\/)/;
const PACKAGE = /^((?:@[\w.-]+\/)?\w[\w.+/-]*)(?:(?:@| ?={1,3} ?| )(v?\d[\w.+!-]*|\*|latest))?$/;
const DIGEST = /^(?:[\da-f]{32}|[\da-f]{40}|[\da-f]{64}|[\da-f]{128})$/i;

function asPackage(text: string, ecosystem?: string): Meaning[] {
  const [, name, version] = PACKAGE.exec(text) ?? [];
  if (name === undefined) return [];
  return [{ kind: "package", package: { ecosystem, name, version: /\d/.test(version ?? "") ? version : undefined } }];
}

function asPurl(text: string): Meaning[] | string {
  try {
    // Many lists leave the @ of a scope unescaped.
    const { type, namespace, name, version } = PackageURL.fromString(text.replace("/@", "/%40"));
    const ecosystem = ECOSYSTEMS.get(type);
    if (ecosystem === undefined) return "installs of this ecosystem are not recorded";
    const whole = namespace && ecosystem !== "system" ? `${namespace}/${name}` : name;
    return [{ kind: "package", package: { ecosystem, name: whole, version: version ?? undefined } }];
  } catch {
    return "not a valid package URL";
  }
}

function asHost(text: string): Meaning[] {
  const host = parseHost(text);
  if (!host) return [];
  if (!("host" in host)) return [{ kind: "address", host }];
  const rest = /^(?:[a-z][\w+.-]*:\/\/)?[^/?#]*([^#]*)/i.exec(text)?.[1]?.replace(/\/$/, "");
  return [rest ? { kind: "url", host, rest } : { kind: addressOf(host.host) ? "address" : "domain", host }];
}

function interpretWord(text: string): Meaning[] | string {
  if (DIGEST.test(text)) return "the hashes of files are not recorded";
  if (/^[\d.]+(?::\d+|\/\d+)?$/.test(text) || isIP(text.replace(/\/\d+$/, "")) || text.startsWith("[")) {
    return parseHost(text) ? asHost(text) : "not a valid address or CIDR range";
  }
  if (/^[a-z][\w+.-]*:\/\/\S+$/i.test(text)) return asHost(text);
  const isHostName = /^(?:\*?\.)?(?:[\p{L}\p{N}_-]+\.)+\p{L}[\p{L}\p{N}-]+\.?(?::\d+)?(?:[/?]\S*)?$|^localhost\b/u.test(
    text,
  );
  const isFileName = /^[\w.-]+(?:\/[\w.@-]+)*\/?$/.test(text) && /[./]/.test(text) && /\w/.test(text);
  const file: Meaning[] = isFileName ? [{ kind: "path", path: text }] : [];
  return [...(isHostName ? asHost(text) : []), ...asPackage(text), ...file];
}

/** What a value may mean, or why it is of no use. */
export function interpret(text: string): Meaning[] | string {
  // The ontology's IDs have a colon after the ecosystem, where a package URL has a slash.
  if (/^pkg(?:ver)?:\w+:/i.test(text)) return interpret(text.slice(text.indexOf(":") + 1));
  if (/^pkg:/i.test(text)) return asPurl(text);
  if (PATH_START.test(text) || /^file:\/\/\//i.test(text)) {
    const path = text.replace(/^file:\/\//i, "");
    return /[*?]/.test(path.replace(/^\*\*?\/|\/\*\*?$/g, ""))
      ? "a path may have a wildcard only as its first or last part"
      : [{ kind: "path", path }];
  }
  const [, word = "", separator, value = ""] =
    /^([\w.-]+)(:(?!\/\/|\d+$)\s*|\s*=(?!=)\s*|\s+(?!v?\d+\.\d+(?:\.\d+)?$))(.+)$/.exec(text) ?? [];
  const [ecosystem, label] = [ECOSYSTEMS.get(word.toLowerCase()), LABELS.get(word.toLowerCase())];
  if (separator && ecosystem) return asPackage(value, ecosystem);
  if (!separator || !label) return interpretWord(text);
  if (label === "path") return PATH_START.test(value) ? interpret(value) : [{ kind: "path", path: value }];
  const meanings = interpret(value);
  const isLabelled = ({ kind }: Meaning): boolean => kind !== "path" && (kind === "package") === (label === "package");
  return typeof meanings === "string" ? meanings : meanings.filter(isLabelled);
}

/** The kind or the ecosystem that a word names, as the first cell of a row may. */
export function isLabel(word: string): boolean {
  return LABELS.has(word.toLowerCase()) || ECOSYSTEMS.has(word.toLowerCase());
}
