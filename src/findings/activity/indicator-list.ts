/** Reads a list of indicators, as people save them. */
import { isIP } from "node:net";
import { PackageURL } from "packageurl-js";
import { refang } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { IndicatorsResult, ListedKind } from "../../contracts/mod.ts";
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

export interface Indicator {
  text: string;
  line: number;
  /** `socket.io` may be a domain, a package or a file, so it is looked for as each. The likeliest is first. */
  meanings: Meaning[];
}

const SHOWN_LENGTH = 300;
const MAX_LENGTH = 4096;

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

const HEADING = /^(?:indicators?|iocs?|value|type|kind|name|comment|description|notes?|source|version|ecosystem)$/i;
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
function interpret(text: string): Meaning[] | string {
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

/** Without a comment, a list's bullet, and the address that a hosts file gives a blocked name. */
function stripLine(line: string): string {
  return line
    .replace(/[\u200b-\u200d\u2060\ufeff]/g, "")
    .trim()
    .replace(/^(?:#|\/\/|;|!|-{3}|`{3}).*|\s+(?:#|\/\/|;).*/s, "")
    .replace(/^(?:[-*•]|\d+[.)])\s+|^(?:0\.0\.0\.0|127\.0\.0\.1) +(?=[a-z\d])/i, "");
}

/** A table's row gives its first cell that is not a label, with the label or ecosystem before it and a version after it. */
function cellValue(line: string): string | undefined {
  const isWhole = /^[^\s,"]*:\/\/[^\s"]*[?=]/.test(line);
  const cells = (isWhole ? [line] : line.split(/[,\t]|;(?!\S*=)/))
    .map((cell) => cell.trim().replace(/^(["'`<])(.*)(?:\1|>)$/, "$2"))
    .filter(Boolean);
  const isLabel = (cell: string): boolean => LABELS.has(cell.toLowerCase());
  if (cells.every((cell) => HEADING.test(cell) || isLabel(cell))) return undefined;
  const [first = "", second, third] = cells;
  const hasLabel = second !== undefined && (isLabel(first) || ECOSYSTEMS.has(first.toLowerCase()));
  const [value, next = ""] = hasLabel ? [`${first}:${second}`, third] : [first, second];
  const isVersion = /^v?\d+\.\d+\.\d+(?:-[\w.]+)?$/.test(next) && !/[/.]/.test(value.replace(/@.*?\//, ""));
  return isVersion ? `${value}@${next}` : value;
}

export function parseIndicators(list: string): { indicators: Indicator[]; skipped: IndicatorsResult["skipped"] } {
  const [indicators, skipped] = [new Map<string, Indicator>(), [] as IndicatorsResult["skipped"]];
  for (const [index, whole] of list.split(/\r\n?|\n/).entries()) {
    const isTooLong = whole.length > MAX_LENGTH && !/^\s*#/.test(whole);
    const value = isTooLong ? whole : cellValue(stripLine(whole.slice(0, MAX_LENGTH)));
    if (value === undefined || indicators.has(value)) continue;
    const meanings = isTooLong ? `longer than ${MAX_LENGTH} characters` : interpret(refang(value));
    const [line, text] = [index + 1, cleanText(value, SHOWN_LENGTH)];
    if (typeof meanings === "string") skipped.push({ line, text, reason: meanings });
    else if (meanings.length === 0) skipped.push({ line, text, reason: "not a domain, address, URL, package or path" });
    else indicators.set(value, { text, line, meanings });
  }
  return { indicators: [...indicators.values()], skipped };
}
