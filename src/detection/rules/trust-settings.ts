/** Parses `trusted_hosts` and `trusted_paths`, and normalises them to the spelling that effects use. */
import { homedir } from "node:os";
import { posix } from "node:path";
import type { SecopsError } from "../../base/mod.ts";
import { childLocation, type FileLocation, loadError } from "./validate-yaml.ts";

const MAX_ENTRIES = 1000;
const MAX_LENGTH = 512;
/** A wildcard must leave intact the part that has one owner: a domain, a private suffix, or the start of an address. */
const BOUNDED_WILDCARD = /\.(?:[\w-]+\.[\w-]+|local|localhost|lan|internal|test)$|^\d+\.(?:[\d*]+\.){0,2}[\d*]+$/;
/** The agent may run under another account than secops does. */
const ANY_HOME = /^(?:\/home\/[^/]+|\/Users\/(?!Shared\b)[^/]+|\/root)(?=\/|$)/;

/** Makes the error for an entry that cannot be used. */
type MakeError = (problem: string) => SecopsError;

function parseEntries(
  value: unknown,
  location: FileLocation,
  spell: (entry: string, makeError: MakeError) => string,
): string[] {
  const list: unknown[] = [value ?? []].flat();
  if (list.length > MAX_ENTRIES)
    throw loadError(location, `\`${location.path[0]}\` has more than ${MAX_ENTRIES} entries`);
  const normalised = list.map((entry, index) => {
    const at = childLocation(location, index);
    if (typeof entry === "string" && entry.length <= MAX_LENGTH)
      return spell(entry.trim(), (problem) => loadError(at, problem));
    throw loadError(
      at,
      `\`${location.path[0]}\` must be a list of strings in quotes, of at most ${MAX_LENGTH} characters each`,
    );
  });
  return [...new Set(normalised)].sort();
}

export function normaliseHost(entry: string, makeError: MakeError, verb = "trust"): string {
  if (/^[\d.]+\/\d+$/.test(entry)) throw makeError(`"${entry}" is a range: write it with a star, such as 10.0.0.*`);
  const isBareIpv6 = /^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(entry);
  const address = isBareIpv6 ? `[${entry}]` : entry.replace(/^[\w+.-]+:\/\//, "").replace(/^\./, "*.");
  const [, name = ""] = /^(?:[^/@]*@)?(\[[^\]]*\]|[^:/?#]*)/.exec(address) ?? [];
  // The URL parser spells numeric and international names as the analyser does.
  const host = (name.includes("*") ? name.toLowerCase() : URL.parse(`http://${name}`)?.hostname)?.replace(/\.$/, "");
  if (!host || !/^[\w.*-]+$|^\[/.test(host)) throw makeError(`"${entry}" is not a host name`);
  if (host.includes("*") && !BOUNDED_WILDCARD.test(host)) {
    throw makeError(`"${entry}" would ${verb} hosts that anyone can own: name a domain, such as *.example.com`);
  }
  return host;
}

function toHomeRelative(path: string): string {
  const home = homedir();
  return `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path.replace(ANY_HOME, "~");
}

export function normalisePath(entry: string, makeError: MakeError): string {
  const path = posix.normalize(entry.replace(/^\$(?:HOME|\{HOME\})(?=\/|$)/, "~")).replace(/(?<=.)\/$/, "");
  if (/^~?[/*?]*$/.test(toHomeRelative(path)))
    throw makeError(`"${entry}" would trust nearly every file: name a folder`);
  if (!/^(?:~?\/|\*)/.test(path)) throw makeError(`"${entry}" is relative: start it with /, ~/ or */`);
  return path;
}

/** Effects show the session's own home as `~` and any other in full, so each path is trusted in both spellings. */
export function withHomeSpellings(paths: readonly string[]): string[] {
  return [...new Set(paths.flatMap((path) => [path, toHomeRelative(path)]))].sort();
}

export function parseTrustedHosts(value: unknown, location: FileLocation): string[] {
  return parseEntries(value, location, normaliseHost);
}

export function parseTrustedPaths(value: unknown, location: FileLocation): string[] {
  return parseEntries(value, location, normalisePath);
}
