/** Twilio's request signature: an HMAC over the URL that it called and the form that it sent. */
import { createHmac, timingSafeEqual } from "node:crypto";
import { parse, stringify } from "node:querystring";
import type { SigningKeys } from "../../base/settings/mod.ts";

const URL_PARTS = /^(https?:\/\/[^/?]*?)(:\d+)?([/?].*)?$/is;

interface SignedRequest {
  /** The public URL, with the request's query. */
  url: string;
  form: URLSearchParams;
  headers: Headers;
}

export function isSigned({ url, form, headers }: SignedRequest, keys: SigningKeys): boolean {
  const scheme = findScheme(headers.get("x-twilio-webhooks-signature-settings") ?? "", keys);
  if (!scheme) return false;
  const given = Buffer.from(headers.get("x-twilio-signature") ?? "");
  const fields = signedFields(form);
  return [...urlVariants(url)].some((variant) => {
    const digest = createHmac(scheme.hash, scheme.key).update(variant).update(fields).digest("base64");
    return digest.length === given.length && timingSafeEqual(Buffer.from(digest), given);
  });
}

/** The form as Twilio signs it: names and values joined without separators, sorted by code unit, with no duplicates. */
export function signedFields(form: URLSearchParams): string {
  const values = new Map<string, Set<string>>();
  for (const [name, value] of form) values.set(name, (values.get(name) ?? new Set<string>()).add(value));
  const sortedPairs = (name: string): string[] => [...(values.get(name) ?? [])].sort().map((value) => name + value);
  return [...values.keys()].sort().flatMap(sortedPairs).join("");
}

function findScheme(settings: string, keys: SigningKeys): { hash: string; key: string } | undefined {
  const algorithm = /(?:^|,)\s*algorithm\s*=([^,]*)/.exec(settings)?.[1]?.trim().toUpperCase() || "HMAC_SHA1";
  if (algorithm === "HMAC_SHA1") return { hash: "sha1", key: keys.authToken };
  return algorithm === "HMAC_SHA256" ? { hash: "sha256", key: keys.sharedKey } : undefined;
}

/**
 * Twilio may sign the URL with or without the port, and the query may have been escaped differently on the way here.
 */
function urlVariants(url: string): Set<string> {
  const normal = new URL(url).href;
  const requoted = normal.replace(/(?<=\?).+/, (query) => stringify(parse(query)));
  return new Set([url, url.replaceAll("%27", "'"), normal, requoted].flatMap(withAndWithoutPort));
}

function withAndWithoutPort(url: string): string[] {
  const [, origin, port = /^https/i.test(url) ? ":443" : ":80", rest = ""] = URL_PARTS.exec(url) ?? [];
  return origin ? [origin + rest, origin + port + rest] : [url];
}
