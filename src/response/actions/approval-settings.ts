import { DAY_MS, parseDuration, SecopsError } from "../../base/mod.ts";
import { type Config, readBooleanSetting } from "../../base/settings/mod.ts";

const MAX_TTL_MS = 365 * DAY_MS;

export function needsSecondApprover({ config }: { config: Config }): boolean {
  return readBooleanSetting(config, "SECOPS_REQUIRE_SECOND_APPROVER") ?? false;
}

/** How long an approval stays valid. */
export function approvalTtlMs({ config }: { config: Config }): number {
  const typed = config.setting("SECOPS_APPROVAL_TTL") ?? "24h";
  const ttl = parseDuration(typed.trim());
  if (ttl && ttl <= MAX_TTL_MS) return ttl;
  throw new SecopsError(`Cannot use "${typed}" for SECOPS_APPROVAL_TTL: it takes a span from 1s to 365d, such as 24h`);
}
