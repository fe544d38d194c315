/** Hosts, packages and MCP servers are the only names from an agent's files that leave a machine, and only in these forms. */
import { parse } from "tldts";
import { looksLikeEncodedData } from "./validators.ts";

const RESERVED_SUFFIXES = ["example", "test", "invalid"];
const HOST_SUFFIXES = [...RESERVED_SUFFIXES, "internal", "local", "lan", "corp", "home", "intranet"];
const PLAIN = /^\w[\w.+-]*$/;
const SCOPED = /^(?:@[\w.-]+\/)?\w[\w.+-]*$/;
const MAX_NAME_LENGTH = 100;
const MAX_SERVER_WORDS = 4;
const NAME_PATTERNS = new Map(
  Object.entries({
    npm: SCOPED,
    pypi: PLAIN,
    cargo: PLAIN,
    gem: PLAIN,
    system: PLAIN,
    skill: SCOPED,
    plugin: SCOPED,
    composer: /^\w[\w.-]*\/\w[\w.-]*$/,
    golang: /^[a-z\d.-]+(?:\/[\w.-]+){1,6}$/,
  }),
);
/** A Go module's name starts with a host. These are the subdomains that well-known modules use. */
const GO_SUBDOMAIN = /^(?:go|google|cloud|sigs)\./;
const VERSION = /^v?\d{1,6}(?:\.\d{1,6}){0,3}(?:[-.]?(?:alpha|beta|rc|a|b|dev|post|pre|next|canary)?\.?\d{0,4})?$/;

/**
 * The registered domain of a host. Private suffixes are ignored, because anyone may choose the label before
 * `workers.dev` or `ngrok.io`. An IP address has no registered domain, and neither has a name under a made-up suffix.
 */
export function registrableDomain(host: string): string | undefined {
  const { domain, isIcann, publicSuffix } = parse(host, { allowPrivateDomains: false });
  if (domain === null || !(isIcann || RESERVED_SUFFIXES.includes(publicSuffix ?? ""))) return undefined;
  return /^[a-z\d.-]+$/.test(domain) && !looksLikeEncodedData(domain) ? domain : undefined;
}

export function isPackageName(ecosystem: string, name: string): boolean {
  if (name.length > MAX_NAME_LENGTH || !NAME_PATTERNS.get(ecosystem)?.test(name) || looksLikeEncodedData(name))
    return false;
  const [first = ""] = name.split("/");
  if (ecosystem === "golang") return [first, first.replace(GO_SUBDOMAIN, "")].includes(registrableDomain(first) ?? "");
  // `socket.io` is a package. But a longer host name may be private, even if it was passed to an installer.
  const { isIp, isIcann, subdomain, publicSuffix } = parse(first.replace(/^@/, ""));
  return !isIp && !(subdomain && (isIcann || HOST_SUFFIXES.includes(publicSuffix ?? "")));
}

/** A few words, each of which could be a package's name. So it is no path, address, host name or ID. */
export function isServerName(value: unknown): boolean {
  if (typeof value !== "string" || value.length > MAX_NAME_LENGTH || looksLikeEncodedData(value)) return false;
  const words = value.split(" ");
  return words.length <= MAX_SERVER_WORDS && words.every((word) => isPackageName("npm", word));
}

/** Allows numbers and at most one well-known tag, because any other pre-release or build label is free text. */
export function isPlainVersion(version: string): boolean {
  return VERSION.test(version) && !/\d{7}/.test(version);
}
