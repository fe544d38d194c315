/** The chat bridge's settings, which `doctor` checks too. */
import { SecopsError } from "../mod.ts";
import type { Config } from "./config.ts";

export const CHAT_WEBHOOK_PATH = "/webhook/whatsapp";
export const NO_SENDERS_MESSAGE =
  "No sender is admitted. Set SECOPS_CHAT_ALLOWED_SENDERS to a comma-separated list such as whatsapp:+15555550100";

/** An E.164 number, or the business-scoped ID of a user who hides theirs. */
const SENDER = /^(?:\+\d{5,15}|[A-Za-z]{2}\.[A-Za-z0-9.]{1,132})$/;

export interface SigningKeys {
  authToken: string;
  /** For the SHA-256 scheme. */
  sharedKey: string;
}

/** The checks that a request must pass. */
export interface ChatAuthSettings extends SigningKeys {
  /** The webhook as the provider knows it, without a query. */
  url: string;
  senders: Set<string>;
}

/** Undefined when the checks are switched off. */
export function readChatAuthSettings(config: Config): ChatAuthSettings | undefined {
  if (config.setting("SECOPS_ALLOW_UNSIGNED") === "1") return undefined;
  const authToken = config.setting("SECOPS_CHAT_AUTH_TOKEN")?.trim();
  const base = config.setting("SECOPS_BRIDGE_PUBLIC_URL")?.trim();
  if (!authToken || !base) {
    const missing = [
      ...(authToken ? [] : ["SECOPS_CHAT_AUTH_TOKEN to the Twilio account's auth token"]),
      ...(base ? [] : ["SECOPS_BRIDGE_PUBLIC_URL to the address that Twilio calls, such as https://soc.example.com"]),
    ];
    throw new SecopsError(`Cannot start the chat bridge: set ${missing.join(", and ")}`);
  }
  return {
    authToken,
    sharedKey: config.setting("SECOPS_CHAT_SIGNING_TOKEN")?.trim() || authToken,
    url: webhookUrl(base),
    senders: readSenders(config.setting("SECOPS_CHAT_ALLOWED_SENDERS") ?? ""),
  };
}

/**
 * The fragment is never signed, and the query comes with each request. Setting the whole webhook URL instead of the
 * base is an easy mistake, so it is accepted.
 */
function webhookUrl(base: string): string {
  if (!/^https?:\/\/[^\s/]\S*$/i.test(base) || !URL.canParse(base)) {
    throw new SecopsError("Cannot use SECOPS_BRIDGE_PUBLIC_URL: expected a URL such as https://soc.example.com");
  }
  const bare = base.replace(/[?#].*/, "").replace(/\/+$/, "");
  return bare.endsWith(CHAT_WEBHOOK_PATH) ? bare : bare + CHAT_WEBHOOK_PATH;
}

function readSenders(setting: string): Set<string> {
  // A number copied from a contact card comes with direction marks and punctuation.
  const entries = setting.split(/[,;\n]|\s(?=whatsapp:)/i).map((entry) => entry.replace(/[\s\p{Cf}()\p{Pd}]/gu, ""));
  const senders = entries.filter(Boolean).map((entry, index) => {
    const address = entry.replace(/^whatsapp:/i, "");
    if (SENDER.test(address)) return `whatsapp:${address}`;
    throw new SecopsError(
      `Cannot use entry ${index + 1} of SECOPS_CHAT_ALLOWED_SENDERS: expected a sender with its country code, such as whatsapp:+15555550100, and commas between senders`,
    );
  });
  return new Set(senders);
}
