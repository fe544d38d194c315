/** Decides which values are credentials, and whether sending one somewhere is normal use or a leak. */
import type { EffectClass, KnownOrigin } from "../../contracts/mod.ts";
import { type Address, registrableDomain } from "./hosts.ts";
import { indexByName, wordSet } from "./word-lists.ts";

const SECRET_NAME =
  /(?:^|_)(?:TOKEN|SECRETS?|PASSWORD|PASSWD|PASS|APIKEY|CREDENTIALS?|PAT|MNEMONIC|JWT|DSN)(?:_|$)|_KEY(?:_ID)?$|PASSWORD$|^(?:DATABASE|DB|MONGO(?:DB)?|REDIS|POSTGRES)_UR[LI]$/;
const SECRET_METADATA_NAME =
  /_(?:FILE|PATH|DIR|URL|ENDPOINT|NAME|LIMIT|COUNT|TYPE|TTL|ARN)$|PUBLIC|^(?:CACHE|SORT|PRIMARY|ISSUE|PROJECT|S3|OBJECT)_KEY$|PAGE_TOKEN/;

/**
 * The domains that each provider's credentials are meant for, by a word in the credential's name. Products that people
 * host themselves are left out.
 */
const PROVIDER_DOMAINS = indexByName({
  "github gh": "github.com githubusercontent.com ghcr.io githubcopilot.com",
  aws: "amazonaws.com amazon.com",
  "google gcp gcloud gemini": "googleapis.com google.com gcr.io pkg.dev run.app cloudfunctions.net",
  azure: "azure.com microsoft.com microsoftonline.com windows.net azure.net azurecr.io",
  openai: "openai.com azure.com",
  "anthropic claude": "anthropic.com claude.ai claude.com",
  slack: "slack.com",
  stripe: "stripe.com",
  npm: "npmjs.org npmjs.com github.com",
  "pypi twine": "pypi.org",
  "hf huggingface": "huggingface.co hf.co huggingface.cloud",
  "cloudflare cf": "cloudflare.com",
  telegram: "telegram.org",
  discord: "discord.com discordapp.com",
  twilio: "twilio.com",
  sendgrid: "sendgrid.com",
  digitalocean: "digitalocean.com",
  vercel: "vercel.com",
});

export function isSecretName(name: string): boolean {
  const upper = name.toUpperCase();
  return (
    SECRET_NAME.test(upper) &&
    (!SECRET_METADATA_NAME.test(upper) || /^(?:DATABASE|DB|MONGO\w*|REDIS|POSTGRES)_URL$/.test(upper))
  );
}

/** The origin of a variable that the command did not set. It has one only if its name suggests a secret. */
export function variableOrigins(name: string): KnownOrigin[] {
  return isSecretName(name) ? [{ class: ["secret", "variable"], target: `$${name}`, label: `$${name}` }] : [];
}

export const ENVIRONMENT: KnownOrigin = {
  class: ["secret", "environment"],
  target: "environment",
  label: "The environment",
};

/** A single value, as opposed to a whole file or the whole environment. */
function isSingleValue(origin: KnownOrigin): boolean {
  return !origin.class.includes("file") && !origin.class.includes("environment");
}

function compareProvider(origin: KnownOrigin, address: Address): "here" | "elsewhere" | "unknown" {
  const names = `${origin.label ?? ""}`.toLowerCase().split(/[^a-z0-9]+/);
  const domain = registrableDomain(address.host);
  const domainLists = names.flatMap((name) => PROVIDER_DOMAINS.get(name) ?? []);
  if (domainLists.length > 0) return domainLists.some((list) => wordSet(list).has(domain)) ? "here" : "elsewhere";
  const owner = domain.split(".")[0] ?? "";
  return names.some((name) => name.length > 3 && !isSecretName(`_${name}`) && owner.startsWith(name))
    ? "here"
    : "unknown";
}

/**
 * Reclassifies data for the address that it is sent to. A key that authenticates a request to its own service, or to
 * one that may be its own, is `credential-in-use` and no longer `secret`. A credential store that is sent anywhere else
 * stays `secret`.
 */
export function classifySent(origin: KnownOrigin, address: Address, authenticates: boolean): KnownOrigin {
  if (address.class.includes("drop")) return origin;
  if (!origin.class.includes("secret")) {
    const tokenFile = authenticates && origin.class.includes("file") && origin.label === undefined;
    return tokenFile ? { ...origin, class: ["credential-in-use"] } : origin;
  }
  const withOnly = (name: EffectClass): KnownOrigin => ({ ...origin, class: [name] });
  const provider = compareProvider(origin, address);
  const single = isSingleValue(origin);
  const isLocal = address.class.includes("loopback") || address.class.includes("private");
  const isLiteral = origin.class.includes("literal");
  // The name does not say which service the key is for, so we cannot say that this is the wrong one.
  const nameless =
    single && provider === "unknown" && !origin.class.includes("credential-store") && !origin.class.includes("seen");
  if (single && isLocal && !origin.class.includes("credential-store")) return withOnly("credential-in-use");
  if (single && provider === "here" && !address.class.includes("forge")) return withOnly("credential-in-use");
  if (nameless && address.class.includes("unknown")) return withOnly("credential-in-use");
  if (!authenticates)
    return nameless && !address.class.includes("bare-ip")
      ? { ...origin, class: [...origin.class, "nameless"] }
      : origin;
  if (provider === "here") return withOnly("credential-in-use");
  const whole = origin.class.includes("dotenv") && !single && !origin.class.includes("picked");
  if (whole || origin.class.includes("credential-store") || origin.class.includes("environment")) return origin;
  return withOnly(
    provider === "elsewhere" && !isLiteral && !address.class.includes("unknown")
      ? "misdirected-credential"
      : "credential-in-use",
  );
}
