/** Hosts as people type them, and matching stored ones against them. */
import { BlockList, isIP } from "node:net";
import { refang } from "../../base/mod.ts";

/** A name with its subdomains, one address, or a range of them. */
export type HostPattern = { host: string } | { network: string; bits: number };

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIP(address) === 4 ? "ipv4" : "ipv6";
}

/** Takes a name, an address, a CIDR range or a URL. The host is spelled as the analyser stores it. */
export function parseHost(typed: string): HostPattern | undefined {
  const text = refang(typed.trim());
  const [, network = "", bits] = /^([\da-f.:]+)\/(\d+)$/i.exec(text) ?? [];
  if (isIP(network)) {
    return Number(bits) <= (isIP(network) === 4 ? 32 : 128) ? { network, bits: Number(bits) } : undefined;
  }
  const authority = isIP(text) === 6 ? `[${text}]` : text.replace(/^[a-z][\w+.-]*:\/\//i, "").replace(/^\*?\./, "");
  // A URL's parser would read 10.1 as 10.0.0.1.
  if (/^[\d.]+$/.test(authority) && !isIP(authority)) return undefined;
  const host = URL.parse(`http://${authority}`)?.hostname.replace(/\.$/, "");
  return host && /^(?:[\w-]+(?:\.[\w-]+)*|\[.*\])$/.test(host) ? { host } : undefined;
}

/** The host, and for a name each domain above it. */
export function hostAndParents(host: string): string[] {
  if (isIP(host)) return [host];
  return host.split(".").map((_, at, labels) => labels.slice(at).join("."));
}

/** The address that a stored host is, if it is one. */
export function addressOf(host: string): string | undefined {
  const bare = host.startsWith("[") ? host.slice(1, -1) : host;
  return /^\d|:/.test(bare) && isIP(bare) ? bare : undefined;
}

export function createHostMatcher(pattern: HostPattern): (host: string) => boolean {
  if ("host" in pattern) {
    const suffix = `.${pattern.host}`;
    return (host) => host === pattern.host || (host.endsWith(suffix) && !isIP(pattern.host));
  }
  const range = new BlockList();
  range.addSubnet(pattern.network, pattern.bits, familyOf(pattern.network));
  return (host) => {
    const address = addressOf(host);
    return address !== undefined && range.check(address, familyOf(address));
  };
}
