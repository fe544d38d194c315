/**
 * Parses an indicator as people paste it, even defanged, into the spelling and the `ioc:` ID that findings also use.
 */
import { isIP } from "node:net";
import { ProblemError, refang } from "../../base/mod.ts";
import { redact, redactIdentifier } from "../../base/redact/mod.ts";
import { CASE_LIMITS, type CaseIndicator, INDICATOR_DOMAIN, type IndicatorKind } from "../../contracts/mod.ts";
import { parseId } from "../../ontology/mod.ts";
import { badField, checkLength } from "./text.ts";

const ALGORITHMS: Record<number, string> = { 32: "md5", 40: "sha1", 64: "sha256", 128: "sha512" };
/** Only known ecosystems, or `localhost:8080` would be a package. */
const PACKAGE = /^(?:pkg(?:ver)?:)?(?:npm|pypi|cargo|golang|gem|maven|nuget|composer)[:/]/i;
const FORMS = "a domain, an IP address, a URL, a hash, or a package such as npm:chalk@5.6.1";

/** Returns `<algorithm>:<hexadecimal>`, or undefined if the text is not a hash. */
export function parseHash(text: string): string | undefined {
  const [, named, digits = ""] = /^(?:(md5|sha-?\d+)[:=])?([\da-f]+)$/.exec(text.trim().toLowerCase()) ?? [];
  const algorithm = ALGORITHMS[digits.length];
  return algorithm && (named?.replace("-", "") ?? algorithm) === algorithm ? `${algorithm}:${digits}` : undefined;
}

function normaliseHost(text: string): string | undefined {
  return URL.parse(`http://${text}`)?.hostname.replace(/^\[|[\].]$/g, "");
}

const PARSERS: Record<IndicatorKind, (text: string) => string | undefined> = {
  ip(text) {
    const bare = text.replace(/^\[(.*)\]$/, "$1");
    return isIP(bare) === 6 ? normaliseHost(`[${bare}]`) : isIP(bare) === 4 ? bare : undefined;
  },
  hash: parseHash,
  url(text) {
    const url = /^[a-z][a-z\d+.-]*:\/\/\S+$/i.test(text) ? URL.parse(text) : null;
    if (!url?.hostname) return undefined;
    [url.username, url.password, url.hash] = ["", "", ""];
    return redact(url.href);
  },
  domain(text) {
    const host = /[\s/:@?#\\]/.test(text) || redactIdentifier(text) !== text ? undefined : normaliseHost(text);
    return host && INDICATOR_DOMAIN.test(host) ? host : undefined;
  },
  package(text) {
    if (!PACKAGE.test(text) || redactIdentifier(text) !== text) return undefined;
    const kind = /[^:]@/.test(text) ? "pkgver" : "pkg";
    try {
      return parseId(/^pkg(?:ver)?:/i.test(text) ? text : `${kind}:${text}`).id.replace(/^\w+:/, "");
    } catch (error) {
      if (error instanceof ProblemError) return undefined;
      throw error;
    }
  },
};

function tryParseIndicator(typed: string, wanted?: IndicatorKind): CaseIndicator | undefined {
  const text = refang(typed.trim()).replace(/^ioc:(?:domain|ip|url|package):|^ioc:/i, "");
  for (const kind of wanted ? [wanted] : (Object.keys(PARSERS) as IndicatorKind[])) {
    const value = PARSERS[kind](text);
    if (value === undefined || value.length > CASE_LIMITS.text.indicator) continue;
    return { id: kind === "hash" ? `ioc:${value}` : `ioc:${kind}:${value}`, kind, value };
  }
  return undefined;
}

export function isIndicator(typed: string): boolean {
  return tryParseIndicator(typed) !== undefined;
}

/** If no kind is given, it is inferred from the text. */
export function parseIndicator(typed: string, kind?: IndicatorKind): CaseIndicator {
  const indicator = tryParseIndicator(checkLength("indicator", typed), kind);
  if (indicator) return indicator;
  throw badField("indicator", `"${typed}" is not ${kind ? `a valid ${kind}` : FORMS}`);
}

/** The indicator of a URL's host. */
export function hostIndicator(url: string): CaseIndicator | undefined {
  const host = URL.parse(url)?.hostname ?? "";
  return tryParseIndicator(host, "ip") ?? tryParseIndicator(host, "domain");
}
