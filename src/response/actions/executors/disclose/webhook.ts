/** The disclosure webhook. Its URL may hold a secret, so no plan or error says more of it than the host. */

import { sha256 } from "../../../../base/hash/mod.ts";
import { isLoopbackName, post as postOnce } from "../../../../base/http/mod.ts";
import { messageOf, SecopsError } from "../../../../base/mod.ts";
import type { Config } from "../../../../base/settings/mod.ts";
import type { Standing } from "../../executor.ts";
import { changed, refuse, requireUnchanged } from "../../refusal.ts";

const USUAL_SECONDS = 15;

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

function urlOf(config: Config): URL {
  const given = config.setting("SECOPS_DISCLOSURE_URL");
  if (!given) throw refuse("No webhook is configured. Set SECOPS_DISCLOSURE_URL");
  const url = URL.parse(given.trim());
  if (url?.protocol === "https:" || (url?.protocol === "http:" && isLoopbackName(url.hostname))) return url;
  throw refuse("SECOPS_DISCLOSURE_URL must be an https URL, or an http one on this machine");
}

export function configuredWebhook(config: Config): Webhook {
  const { host, href } = urlOf(config);
  return { host, url_sha256: sha256(href) };
}

export function webhookStanding({ url_sha256 }: Webhook, config: Config): Standing {
  try {
    const isSame = configuredWebhook(config).url_sha256 === url_sha256;
    return isSame ? { state: "unknowable" } : changed("SECOPS_DISCLOSURE_URL has changed since the plan was made");
  } catch (error) {
    return changed(messageOf(error));
  }
}

/** Sends it once. The answer's body is never read. */
export async function post(webhook: Webhook, message: Message, config: Config): Promise<string> {
  requireUnchanged(webhookStanding(webhook, config));
  const { host } = webhook;
  const { type, action } = message;
  const headers = { "idempotency-key": `${action}-${type}` };
  const given = Number(config.setting("SECOPS_DISCLOSURE_TIMEOUT"));
  const seconds = given > 0 ? Math.min(given, 300) : USUAL_SECONDS;
  const request = { headers, timeoutMs: Math.ceil(seconds * 1000) };
  const { status } = await postOnce(urlOf(config), JSON.stringify(message), request).catch((error: unknown) => {
    throw new SecopsError(`Cannot send the ${type} to ${host}: ${messageOf(error)}`);
  });
  if (status < 300) return `Sent the ${type} to ${host}, which answered ${status}`;
  const redirect = status < 400 ? ", and redirects are not followed" : "";
  throw new SecopsError(`Cannot send the ${type} to ${host}: it answered ${status}${redirect}`);
}
