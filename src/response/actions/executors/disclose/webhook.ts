/** The disclosure webhook. Its URL may hold a secret, so plans and errors show only its host. */

import { sha256 } from "../../../../base/hash/mod.ts";
import { isLoopbackName, post } from "../../../../base/http/mod.ts";
import { messageOf, SecopsError } from "../../../../base/mod.ts";
import type { Config } from "../../../../base/settings/mod.ts";
import { invalidRequest } from "../../errors.ts";
import { requireUnchanged, type TargetStatus, targetChanged } from "../../target-status.ts";

const DEFAULT_TIMEOUT_SECONDS = 15;
const MAX_TIMEOUT_SECONDS = 300;

export interface Webhook {
  host: string;
  url_sha256: string;
}

export interface Message {
  type: "disclosure" | "retraction";
  action: string;
  subject: string;
  text: string;
}

function webhookUrl(config: Config): URL {
  const given = config.setting("SECOPS_DISCLOSURE_URL");
  if (!given) throw invalidRequest("No webhook is configured. Set SECOPS_DISCLOSURE_URL");
  const url = URL.parse(given.trim());
  if (url?.protocol === "https:" || (url?.protocol === "http:" && isLoopbackName(url.hostname))) return url;
  throw invalidRequest("SECOPS_DISCLOSURE_URL must be an https URL, or an http one on this machine");
}

export function configuredWebhook(config: Config): Webhook {
  const { host, href } = webhookUrl(config);
  return { host, url_sha256: sha256(href) };
}

export function inspectWebhook({ url_sha256 }: Webhook, config: Config): TargetStatus {
  try {
    const isSame = configuredWebhook(config).url_sha256 === url_sha256;
    return isSame ? { state: "unknown" } : targetChanged("SECOPS_DISCLOSURE_URL has changed since the plan was made");
  } catch (error) {
    return targetChanged(messageOf(error));
  }
}

/** Makes one attempt. The response's body is never read. */
export async function sendMessage(webhook: Webhook, message: Message, config: Config): Promise<string> {
  requireUnchanged(inspectWebhook(webhook, config));
  const { host } = webhook;
  const { type, action } = message;
  const headers = { "idempotency-key": `${action}-${type}` };
  const given = Number(config.setting("SECOPS_DISCLOSURE_TIMEOUT"));
  const seconds = given > 0 ? Math.min(given, MAX_TIMEOUT_SECONDS) : DEFAULT_TIMEOUT_SECONDS;
  const request = { headers, timeoutMs: Math.ceil(seconds * 1000) };
  const { status } = await post(webhookUrl(config), JSON.stringify(message), request).catch((error: unknown) => {
    throw new SecopsError(`Cannot send the ${type} to ${host}: ${messageOf(error)}`);
  });
  if (status < 300) return `Sent the ${type} to ${host}, which answered ${status}`;
  const redirect = status < 400 ? ", and redirects are not followed" : "";
  throw new SecopsError(`Cannot send the ${type} to ${host}: it answered ${status}${redirect}`);
}
