/** The tools with which an agent reads findings. The schemas are plain JSON, so that the plugin need not load TypeBox. */
import { SEVERITIES } from "../../base/mod.ts";
import { CHECKS, type Finding, STATUSES } from "../../contracts/mod.ts";

export const DEFAULT_LIMIT = 20;
export const MAX_LIMIT = 50;

export const CHECK_TOOL = {
  name: "secops_check",
  description: "Whether secops has open findings of malware or of data exfiltration here, and when it last scanned.",
  properties: { kind: { type: "string", enum: CHECKS, description: "Default: both" } },
};

export const LIST_TOOL = {
  name: "secops_list",
  description: "List the security findings of secops, the most severe first.",
  properties: {
    min_severity: { type: "string", enum: SEVERITIES },
    status: { type: "string", enum: STATUSES },
    limit: { type: "integer", minimum: 1, maximum: MAX_LIMIT, description: `Default: ${DEFAULT_LIMIT}` },
  },
};

export const SHOW_TOOL = {
  name: "secops_show",
  description: "Show one finding of secops, with its evidence and what to do about it.",
  properties: { id: { type: "string", description: "The finding's ID (OCF-…), or a unique prefix of it" } },
  required: ["id"],
};

/** What a list says of each finding. */
export function summariseFinding({ id, severity, title, status, disposition, last_seen }: Finding): Partial<Finding> {
  return { id, severity, title, status, disposition, last_seen };
}
