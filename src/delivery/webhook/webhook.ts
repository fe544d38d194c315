/** A notification, in the shape that each service takes. */

import {
  httpUrlOf,
  type Outcome,
  outcomeOfError,
  outcomeOfStatus,
  type PostOptions,
  post,
} from "../../base/http/mod.ts";
import { findWord, SecopsError, type Severity } from "../../base/mod.ts";
import { inertLine } from "./inert-line.ts";

/** More than this many notices at once go as one digest. */
export const BURST = 5;
const LINE_LENGTH = 600;

const FORMATS = ["slack", "discord", "ntfy", "json"] as const;
type Format = (typeof FORMATS)[number];

const HOSTS: [RegExp, Format][] = [
  [/^hooks\.slack(?:-gov)?\.com$/, "slack"],
  [/(?:^|\.)discord(?:app)?\.com$/, "discord"],
  [/^ntfy\./, "ntfy"],
];

export interface Webhook {
  /** A secret. */
  url: URL;
  format: Format;
}

export interface Notice {
  type: "alert" | "digest" | "runner_silent";
  severity: Severity;
  /** It is made inert when it is sent. */
  text: string;
  /** More for plain JSON: IDs and counts, never text from telemetry. */
  fields: Record<string, string | number | string[]>;
}

/** Undefined when none is configured. */
export function webhookOf(setting: (name: `SECOPS_${string}`) => string | undefined): Webhook | undefined {
  const typed = setting("SECOPS_NOTIFY_URL")?.trim();
  if (!typed) return undefined;
  const url = httpUrlOf(typed, "SECOPS_NOTIFY_URL");
  const chosen = setting("SECOPS_NOTIFY_FORMAT")?.trim();
  const format = chosen ? findWord(chosen, FORMATS) : (HOSTS.find(([host]) => host.test(url.hostname))?.[1] ?? "json");
  if (!format) throw new SecopsError(`Cannot use SECOPS_NOTIFY_FORMAT: expected one of ${FORMATS.join(", ")}`);
  return { url, format };
}

function requestOf(format: Format, notice: Notice): { body: string; headers?: Record<string, string> } {
  const { type, severity, fields } = notice;
  const text = inertLine(notice.text, LINE_LENGTH);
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

/** Sends it once. The reply's body is never read, since it may repeat the URL. */
export function notify({ url, format }: Webhook, notice: Notice, options: PostOptions): Promise<Outcome> {
  const { body, headers } = requestOf(format, notice);
  return post(url, body, { ...options, headers }).then(
    (reply): Outcome =>
      reply.status < 300
        ? { kind: "accepted" }
        : outcomeOfStatus(reply, "Check SECOPS_NOTIFY_URL and SECOPS_NOTIFY_FORMAT"),
    outcomeOfError,
  );
}
