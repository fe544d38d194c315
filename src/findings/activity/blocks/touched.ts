/** The hosts, files and packages of a call, from what is stored of it. */
import type { Effect } from "../../../contracts/mod.ts";
import { findCommandHosts } from "./command-hosts.ts";
import { findHome, ROOTED_PATH, restAfter, toStoredPath } from "./homes.ts";

export interface Package {
  /** `ecosystem:name`. */
  name: string;
  version: string | undefined;
}

export interface Touched {
  hosts: string[];
  files: string[];
  packages: Package[];
}

interface Call {
  tool: string;
  summary: string;
  effects: Effect[];
  project: string | null;
}

const FILE_KINDS = new Set(["read", "write", "delete", "permissions", "search"]);
/** The target is a chat, a variable or the name of a Git remote. */
const NOT_HOSTS = new Set(["recipient", "unknown", "known-remote"]);
const HOST = /^(?:[\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)*\.?|\[?[\da-f]*:[\da-f:.]+\]?)$/u;
/** `$KEY.example.com` is no valid name, but what it stands for goes to that domain. */
const UNDER_DOMAIN = /^[^\s/]*\.[\w-]+\.[a-z][\w-]*$/;
/** Their summary is `PATTERN in FOLDER`, or only one of the two. */
const LISTING_TOOL = /^(?:(glob|find)|ls|list|list_dir|list_directory)$/i;
const URL_FIELD = /"(?:url|uri|endpoint)s?":\[?"(https?:\/\/[^"\\]+)"/gi;
const PATH_FIELD = /"(?:\w*(?:path|file|dir|directory)s?|source|destination)":(\[[^\]]*\]|"[^"]*")/gi;
/** A slash in a password ends a URL's authority early, so that the analyser takes the user's name for the host. */
const MASKED_USER = /:\/\/([\w-]+):\[REDACTED\]@([\w.-]+)/g;
/** A folder of the project's own, or a flag's value that was taken for a package. */
const NO_PACKAGE = /^[./~](?!.*\.(?:deb|rpm|pkg|whl|tgz|gz|zip|apk|gem)$)|^[\d.]+$/;
/** As apt, gem and composer write them. */
const NAME_AND_VERSION = /^([\w./+-]+)[=:]([~^v]?\d.*)$/;

function hostsOf({ kind, target, class: classes = [], value = "", label }: Effect): string[] {
  if (kind === "execute") return findCommandHosts(target, value);
  if (kind === "install") {
    const hasSource = classes.includes("from-url") || classes.includes("from-registry");
    return hasSource && label && !classes.includes("look-alike") ? [label] : [];
  }
  return (kind === "fetch" || kind === "send") && !classes.some((name) => NOT_HOSTS.has(name)) ? [target] : [];
}

function listedPath({ tool, summary, project }: Call): string | undefined {
  const match = LISTING_TOOL.exec(tool);
  if (!match || summary.startsWith("{")) return undefined;
  const at = summary.lastIndexOf(" in ");
  if (!match[1] || at >= 0) return toStoredPath(match[1] ? summary.slice(at + " in ".length) : summary, project);
  return toStoredPath(summary.replace(/[^/]*[*?[{].*/s, "") || ".", project);
}

/** The paths among the arguments of a tool that has no model. Outside the home and the project, one may be a URL's. */
function argumentPaths({ summary, project }: Call): string[] {
  return [...summary.matchAll(PATH_FIELD)]
    .flatMap(([, value = ""]) => value.match(/(?<=")[/~][^"\\]*(?=")/g) ?? [])
    .flatMap((path) => toStoredPath(path, project) ?? [])
    .filter((path) => path.startsWith("~") || findHome(path) || restAfter(path, project ?? undefined) !== undefined);
}

function packageOf({ target, value, class: [ecosystem = "unknown", ...classes] = [] }: Effect): Package | undefined {
  // The analyser's word for all that a bare install takes from another registry.
  const isBare = target === "dependencies" && classes.includes("from-registry");
  if (isBare || (NO_PACKAGE.test(target) && ecosystem !== "skill" && ecosystem !== "plugin")) return undefined;
  const [, name = target, version = value] = NAME_AND_VERSION.exec(target) ?? [];
  return { name: `${ecosystem}:${name}`, version };
}

export function findTouched(call: Call): Touched {
  const [hosts, files, packages] = [new Set<string>(), new Set<string>(), new Map<string, Package>()];
  for (const effect of call.effects) {
    const { kind, target } = effect;
    for (const host of hostsOf(effect)) hosts.add(host.toLowerCase());
    // Any other target is a resource, such as a database, or starts with a variable.
    if ((FILE_KINDS.has(kind) || (kind === "execute" && effect.action === "file")) && ROOTED_PATH.test(target))
      files.add(target);
    // A mount, or a list of folders, is `A:/B`.
    for (const path of effect.paths ?? []) if (ROOTED_PATH.test(path)) files.add(path.replace(/:\/.*/s, ""));
    const installed = kind === "install" && packageOf(effect);
    if (installed) packages.set(formatPackage(installed), installed);
  }
  const listed = listedPath(call);
  if (listed !== undefined) files.add(listed);
  if (call.summary.startsWith("{")) for (const path of argumentPaths(call)) files.add(path);
  for (const [, user = "", host = ""] of hosts.size > 0 ? call.summary.matchAll(MASKED_USER) : []) {
    if (hosts.delete(user.toLowerCase())) hosts.add(host.toLowerCase());
  }
  // An MCP server that is given a URL is likely to open it, whatever its tool is called.
  if (call.summary.startsWith("{") && call.effects.some(({ target }) => target.startsWith("mcp:"))) {
    for (const [, url = ""] of call.summary.matchAll(URL_FIELD)) {
      const host = URL.parse(url)?.hostname;
      if (host) hosts.add(host.replace(/\.$/, ""));
    }
  }
  const named = [...hosts].filter((host) => HOST.test(host) || UNDER_DOMAIN.test(host));
  return { hosts: named, files: [...files], packages: [...packages.values()] };
}

export function formatPackage({ name, version }: Package): string {
  return version === undefined ? name : `${name}@${version}`;
}
