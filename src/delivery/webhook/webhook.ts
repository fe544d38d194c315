/** The webhook's settings, and the request format that each service expects. */

import {
  classifyError,
  classifyStatus,
  type PostOptions,
  parseHttpUrl,
  post,
  type SendOutcome,
} from "../../base/http/mod.ts";
import { findWord, SecopsError, type Severity } from "../../base/mod.ts";
import { sanitiseLine } from "./sanitise.ts";

/** When more notifications than this are waiting, they are sent as one digest. */
export const MAX_SEPARATE_NOTIFICATIONS = 5;
const MAX_LINE_LENGTH = 600;

const FORMATS = ["slack", "discord", "ntfy", "json"] as const;
type Format = (typeof FORMATS)[number];

const FORMAT_BY_HOST: [RegExp, Format][] = [
  [/^hooks\.slack(?:-gov)?\.com$/, "slack"],
  [/(?:^|\.)discord(?:app)?\.com$/, "discord"],
  [/^ntfy\./, "ntfy"],
];

export interface Webhook {
  /** The URL is a secret: never log it or quote it in an error. */
  url: URL;
  format: Format;
}

export interface WebhookNotification {
  type: "alert" | "digest" | "runner_silent" | "warning" | "warning_ended";
  severity: Severity;
  /** May hold untrusted text. It is sanitised when it is sent. */
  text: string;
  /** Extra fields for the `json` format: IDs and counts, never text from telemetry. */
  fields: Record<string, string | number | string[]>;
}

/** Undefined when none is configured. */
export function readWebhookSettings(setting: (name: `SECOPS_${string}`) => string | undefined): Webhook | undefined {
  const typed = setting("SECOPS_NOTIFY_URL")?.trim();
  if (!typed) return undefined;
  const url = parseHttpUrl(typed, "SECOPS_NOTIFY_URL");
  const configured = setting("SECOPS_NOTIFY_FORMAT")?.trim();
  const format = configured
    ? findWord(configured, FORMATS)
    : (FORMAT_BY_HOST.find(([host]) => host.test(url.hostname))?.[1] ?? "json");
  if (!format) throw new SecopsError(`Cannot use SECOPS_NOTIFY_FORMAT: expected one of ${FORMATS.join(", ")}`);
  return { url, format };
}

function toRequest(
  format: Format,
  notification: WebhookNotification,
): { body: string; headers?: Record<string, string> } {
  const { type, severity, fields } = notification;
  const text = sanitiseLine(notification.text, MAX_LINE_LENGTH);
  if (format === "ntfy") {
    const priority = severity === "CRITICAL" ? "5" : "4";
    return { body: text, headers: { "content-type": "text/plain; charset=utf-8", title: "secops", priority } };
  }
  const bodies = {
    slack: { text, mrkdwn: false, parse: "none", link_names: false, unfurl_links: false, unfurl_media: false },
    // The flag suppresses previews of links.
    discord: { content: text, allowed_mentions: { parse: [] }, flags: 4 },
    json: { source: "secops", type, severity, text, ...fields },
  };
  return { body: JSON.stringify(bodies[format]) };
}

/** Without `wait=true`, Discord answers before it has saved the message, and reports no failure to save it. */
function requestUrl({ url, format }: Webhook): URL {
  if (format !== "discord") return url;
  const waiting = new URL(url);
  waiting.searchParams.set("wait", "true");
  return waiting;
}

/** Makes one attempt. The response body is never read, because it may repeat the secret URL. */
export function sendNotification(
  webhook: Webhook,
  notification: WebhookNotification,
  options: PostOptions,
): Promise<SendOutcome> {
  const { body, headers } = toRequest(webhook.format, notification);
  return post(requestUrl(webhook), body, { ...options, headers }).then(
    (reply): SendOutcome =>
      reply.status < 300
        ? { kind: "accepted" }
        : classifyStatus(reply, "Check SECOPS_NOTIFY_URL and SECOPS_NOTIFY_FORMAT"),
    classifyError,
  );
}
