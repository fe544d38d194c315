/** A Splunk HTTP Event Collector: its settings, and what each of its replies means. */

import { classifyStatus, type PostResponse, parseHttpUrl, type SendOutcome } from "../../base/http/mod.ts";
import { findWord, isFields, parseJson, SecopsError, visible } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { type Scrub, scrubAndShorten } from "../../base/settings/mod.ts";

export const SIEM_FORMATS = ["json", "ocsf"] as const;
export type SiemFormat = (typeof SIEM_FORMATS)[number];

/** Codes 24 and 25 mean that the event was accepted, although one of the collector's queues is nearly full. */
const ACCEPTED_CODES = [0, 24, 25];
const BAD_EVENT_CODES = [5, 6, 12, 13, 15];
const ADVICE: [codes: number[], advice: string][] = [
  [[1, 2, 3, 4, 21, 22], "Check SECOPS_SIEM_TOKEN"],
  [[7], "Give the token a default index that it may write to"],
  [[10, 11, 14], "Switch off indexer acknowledgement for the token"],
  [[16], "Remove the token from SECOPS_SIEM_URL"],
];

export interface Collector {
  url: URL;
  token: string;
  format: SiemFormat;
}

/** Undefined when none is configured. */
export function readCollectorSettings(config: Config, formatOverride?: SiemFormat): Collector | undefined {
  const typed = config.setting("SECOPS_SIEM_URL")?.trim();
  if (!typed) return undefined;
  const url = parseHttpUrl(typed, "SECOPS_SIEM_URL");
  // Splunk's examples show the token with the `Splunk` prefix, so people paste that too.
  const token = (config.setting("SECOPS_SIEM_TOKEN") ?? "").trim().replace(/^Splunk\s+/i, "");
  if (!token) throw new SecopsError("SECOPS_SIEM_URL is set, but SECOPS_SIEM_TOKEN is not");
  if (/[^!-~]/.test(token)) throw new SecopsError("Cannot use SECOPS_SIEM_TOKEN: expected ASCII without spaces");
  const format = formatOverride ?? findWord(config.setting("SECOPS_SIEM_FORMAT")?.trim() || "json", SIEM_FORMATS);
  if (!format) throw new SecopsError(`Cannot use SECOPS_SIEM_FORMAT: expected ${SIEM_FORMATS.join(" or ")}`);
  return { url, token, format };
}

function parseBody({ text = "" }: PostResponse): { code?: unknown; text?: unknown } {
  const body = parseJson(text);
  return isFields(body) ? body : {};
}

/** Only a known code counts as accepted or refused. Any other reply is a failure, and the finding stays queued. */
export function parseCollectorReply(reply: PostResponse, scrub: Scrub): SendOutcome {
  const { status } = reply;
  const body = parseBody(reply);
  const code = typeof body.code === "number" ? body.code : Number.NaN;
  if (status < 300 && ACCEPTED_CODES.includes(code)) return { kind: "accepted" };

  const replyText = typeof body.text === "string" ? `: ${visible(scrubAndShorten(scrub, body.text, 200))}` : "";
  const summary = `HTTP ${status}${Number.isNaN(code) ? "" : ` (code ${code}${replyText})`}`;
  if (status === 413) return { kind: "refused", reason: `${summary}: too large, even without its evidence` };
  if (status === 400 && BAD_EVENT_CODES.includes(code)) return { kind: "refused", reason: summary };

  const defaultAdvice =
    status === 401 || status === 403
      ? "Check SECOPS_SIEM_TOKEN"
      : `${status < 300 ? "The reply has no success code. " : ""}Check that SECOPS_SIEM_URL is the collector's URL, which usually ends in /services/collector/event`;
  const outcome = classifyStatus(reply, ADVICE.find(([codes]) => codes.includes(code))?.[1] ?? defaultAdvice);
  return { ...outcome, reason: summary + outcome.reason.slice(`HTTP ${status}`.length) };
}
