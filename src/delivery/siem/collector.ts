/** A Splunk HTTP Event Collector: its settings, and what each of its replies means. */

import { httpUrlOf, type Outcome, outcomeOfStatus, type Reply } from "../../base/http/mod.ts";
import { findWord, SecopsError, visible } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { type Scrub, scrubTo } from "../../response/model/mod.ts";

export const SIEM_FORMATS = ["json", "ocsf"] as const;
export type SiemFormat = (typeof SIEM_FORMATS)[number];

/** 24 and 25 say that it was taken, though a queue is nearly full. */
const ACCEPTED = [0, 24, 25];
const BAD_EVENT = [5, 6, 12, 13, 15];
const ADVICE: [codes: number[], advice: string][] = [
  [[1, 2, 3, 4, 21, 22], "Check SECOPS_SIEM_TOKEN"],
  [[7], "Give the token a default index that it may write to"],
  [[10, 11, 14], "Switch off indexer acknowledgement for the token"],
  [[16], "Take the token out of SECOPS_SIEM_URL"],
];

export interface Collector {
  url: URL;
  token: string;
  format: SiemFormat;
}

/** Undefined when none is configured. */
export function collectorOf(config: Config, chosen?: SiemFormat): Collector | undefined {
  const typed = config.setting("SECOPS_SIEM_URL")?.trim();
  if (!typed) return undefined;
  const url = httpUrlOf(typed, "SECOPS_SIEM_URL");
  // Splunk's own examples show the token with its scheme, and so it gets pasted.
  const token = (config.setting("SECOPS_SIEM_TOKEN") ?? "").trim().replace(/^Splunk\s+/i, "");
  if (!token) throw new SecopsError("SECOPS_SIEM_URL is set, but SECOPS_SIEM_TOKEN is not");
  if (/[^!-~]/.test(token)) throw new SecopsError("Cannot use SECOPS_SIEM_TOKEN: expected ASCII without spaces");
  const format = chosen ?? findWord(config.setting("SECOPS_SIEM_FORMAT")?.trim() || "json", SIEM_FORMATS);
  if (!format) throw new SecopsError(`Cannot use SECOPS_SIEM_FORMAT: expected ${SIEM_FORMATS.join(" or ")}`);
  return { url, token, format };
}

function bodyOf({ text = "" }: Reply): { code?: unknown; text?: unknown } {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}

/** A reply that is not understood keeps the queue: only a known code settles a finding. */
export function outcomeOf(reply: Reply, scrub: Scrub): Outcome {
  const { status } = reply;
  const body = bodyOf(reply);
  const code = typeof body.code === "number" ? body.code : Number.NaN;
  if (status < 300 && ACCEPTED.includes(code)) return { kind: "accepted" };

  const words = typeof body.text === "string" ? `: ${visible(scrubTo(scrub, body.text, 200))}` : "";
  const heard = `HTTP ${status}${Number.isNaN(code) ? "" : ` (code ${code}${words})`}`;
  if (status === 413) return { kind: "refused", reason: `${heard}: too large, even without its evidence` };
  if (status === 400 && BAD_EVENT.includes(code)) return { kind: "refused", reason: heard };

  const usual =
    status === 401 || status === 403
      ? "Check SECOPS_SIEM_TOKEN"
      : `${status < 300 ? "That is no success code. " : ""}Check that SECOPS_SIEM_URL is the collector's, which usually ends in /services/collector/event`;
  const outcome = outcomeOfStatus(reply, ADVICE.find(([codes]) => codes.includes(code))?.[1] ?? usual);
  return { ...outcome, reason: heard + outcome.reason.slice(`HTTP ${status}`.length) };
}
