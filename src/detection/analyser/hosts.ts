/** Parses network addresses and classifies their hosts. */
import type { EffectClass } from "../../contracts/mod.ts";
import { serviceClasses } from "./known-hosts.ts";
import type { AnalysisState } from "./state.ts";
import { isKnown, stripTags } from "./value-taint.ts";

/** Official installers on a host where anyone can publish, so that only the path identifies them. */
const VENDOR_PATHS =
  /^https:\/\/raw\.githubusercontent\.com\/(?:Homebrew\/install|nvm-sh\/nvm|ohmyzsh\/ohmyzsh|helm\/helm|golangci\/golangci-lint)\/(?!.*(?:\.\.|%2e))/i;
const METADATA =
  /^(?:169\.254\.169\.254|169\.254\.170\.(?:2|23)|100\.100\.100\.200|metadata(?:\.google\.internal|\.goog)?|instance-data|\[fd00:ec2::254\]|\[::ffff:a9fe:a9fe\])$|^169[.-]254[.-]169[.-]254\./;
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|host\.docker\.internal)$|\.localhost$/;
const PRIVATE =
  /^(?:10\.\d+|192\.168|172\.(?:1[6-9]|2\d|3[01])|169\.254|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.\d+\.\d+$|^\[f[cde]|\.(?:local|lan|internal|home\.arpa|svc|ts\.net)$|^[^.[]+$/;

export interface Address {
  /** Lower case, with numeric forms such as `0x7f.1` spelled out. */
  host: string;
  class: EffectClass[];
  /** The parts before and after the host. Both can carry data. */
  user: string;
  rest: string;
}

function normaliseHost(host: string): string {
  if (!isKnown(host)) return host;
  return (URL.parse(`http://${host}`)?.hostname ?? host.toLowerCase()).replace(/\.$/, "");
}

function classifyHost(state: AnalysisState, host: string): EffectClass[] {
  if (METADATA.test(host)) return ["metadata"];
  if (LOOPBACK.test(host)) return ["loopback"];
  if (!isKnown(host) && !/\.[a-z]{2,}$/i.test(host)) return ["unknown"];
  if (PRIVATE.test(host)) return ["private"];
  if (/^[\d.]+$|^\[/.test(host)) return ["public", "bare-ip"];
  return ["public", ...serviceClasses(state.tables.hosts, host)];
}

/** Parses a URL, `user@host:path` or a bare host name. */
export function parseAddress(state: AnalysisState, text: string): Address {
  const address = stripTags(text).trim();
  const [, authority = "", rest = ""] = /^(?:[a-z][\w+.-]{0,32}:\/\/)?([^/?#\\]*)([\s\S]*)$/i.exec(address) ?? [];
  const at = authority.lastIndexOf("@");
  const host = normaliseHost(authority.slice(at + 1, at + 513).replace(/^(\[[^\]]*\]|[^:]*).*$/s, "$1"));
  const classes = classifyHost(state, host).filter((name) => name !== "vendor" || !/^http:/i.test(address));
  if (VENDOR_PATHS.test(address)) classes.push("vendor");
  return { host, class: classes, user: authority.slice(0, Math.max(at, 0)), rest };
}

/** The part of a host name that its owner registered, as far as can be told without the public suffix list. */
export function registrableDomain(host: string): string {
  const labels = host.split(".");
  return labels.slice(/\.(?:co|com|org|net|ac|gov)\.[a-z]{2}$/.test(host) ? -3 : -2).join(".");
}
