/** `trusted_hosts` and `trusted_paths`, from the way that people write them to the way that effects do. */
import { homedir } from "node:os";
import { posix } from "node:path";
import type { SecopsError } from "../../base/mod.ts";
import { fault, inside, type Place } from "./checked-yaml.ts";

const MAX_ENTRIES = 1000;
const MAX_LENGTH = 512;
/** A wildcard leaves whole the part that somebody owns: a domain, a private suffix, or the start of an address. */
const BOUNDED_WILDCARD = /\.(?:[\w-]+\.[\w-]+|local|localhost|lan|internal|test)$|^\d+\.(?:[\d*]+\.){0,2}[\d*]+$/;
/** The agent may run under another account than secops does. */
const ANY_HOME = /^(?:\/home\/[^/]+|\/Users\/(?!Shared\b)[^/]+|\/root)(?=\/|$)/;

/** Makes the error for an entry that cannot be used. */
type Refuse = (problem: string) => SecopsError;

function entries(value: unknown, place: Place, spell: (entry: string, refuse: Refuse) => string): string[] {
  const list: unknown[] = [value ?? []].flat();
  if (list.length > MAX_ENTRIES) throw fault(place, `\`${place.path[0]}\` has more than ${MAX_ENTRIES} entries`);
  const spelled = list.map((entry, index) => {
    const at = inside(place, index);
    if (typeof entry === "string" && entry.length <= MAX_LENGTH)
      return spell(entry.trim(), (problem) => fault(at, problem));
    throw fault(at, `\`${place.path[0]}\` takes a list of texts in quotes, of at most ${MAX_LENGTH} characters each`);
  });
  return [...new Set(spelled)].sort();
}

export function spellHost(entry: string, refuse: Refuse, verb = "trust"): string {
  if (/^[\d.]+\/\d+$/.test(entry)) throw refuse(`"${entry}" is a range: write it with a star, such as 10.0.0.*`);
  const isBareIpv6 = /^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(entry);
  const address = isBareIpv6 ? `[${entry}]` : entry.replace(/^[\w+.-]+:\/\//, "").replace(/^\./, "*.");
  const [, name = ""] = /^(?:[^/@]*@)?(\[[^\]]*\]|[^:/?#]*)/.exec(address) ?? [];
  // The URL parser spells numeric and international names as the analyser does.
  const host = (name.includes("*") ? name.toLowerCase() : URL.parse(`http://${name}`)?.hostname)?.replace(/\.$/, "");
  if (!host || !/^[\w.*-]+$|^\[/.test(host)) throw refuse(`"${entry}" is not a host name`);
  if (host.includes("*") && !BOUNDED_WILDCARD.test(host)) {
    throw refuse(`"${entry}" would ${verb} hosts that anyone can own: name a domain, such as *.example.com`);
  }
  return host;
}

function fromHome(path: string): string {
  const home = homedir();
  return `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path.replace(ANY_HOME, "~");
}

export function spellPath(entry: string, refuse: Refuse): string {
  const path = posix.normalize(entry.replace(/^\$(?:HOME|\{HOME\})(?=\/|$)/, "~")).replace(/(?<=.)\/$/, "");
  if (/^~?[/*?]*$/.test(fromHome(path))) throw refuse(`"${entry}" would trust nearly every file: name a folder`);
  if (!/^(?:~?\/|\*)/.test(path)) throw refuse(`"${entry}" is relative: start it with /, ~/ or */`);
  return path;
}

/** A session shows its own home as `~`, and any other in full. */
export function withHomeSpellings(paths: readonly string[]): string[] {
  return [...new Set(paths.flatMap((path) => [path, fromHome(path)]))].sort();
}

export function parseTrustedHosts(value: unknown, place: Place): string[] {
  return entries(value, place, spellHost);
}

export function parseTrustedPaths(value: unknown, place: Place): string[] {
  return entries(value, place, spellPath);
}
