/** Creates suppressions, and finds them by what the user typed. */
import { onlyMatch } from "../../base/ids/mod.ts";
import { formatTime, UsageError } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Suppression, SuppressionScope } from "../../contracts/mod.ts";
import { digest } from "./fingerprint.ts";

const MAX_REASON_LENGTH = 500;

export interface SuppressionRequest {
  scopes: readonly SuppressionScope[];
  reason: string;
  /** Epoch milliseconds. */
  until: number;
  finding?: string;
}

/** Checks the length of a suppression's reason, and returns it redacted. */
export function parseReason(typed: string): string {
  const reason = redact(typed.trim());
  if (reason !== "" && reason.length <= MAX_REASON_LENGTH) return reason;
  throw new UsageError(`Cannot suppress: the reason must be 1 to ${MAX_REASON_LENGTH} characters long.`);
}

/** A suppression for each scope. Its ID is derived from its scope, so suppressing the same act again renews it. */
export function createSuppressions(request: SuppressionRequest): Suppression[] {
  const reason = parseReason(request.reason);
  const until = formatTime(request.until).replace(/\.\d+/, "");
  return request.scopes.map((scope): Suppression => {
    const id = `SUP-${digest(scope).slice(0, 8).toUpperCase()}`;
    return { id, ...scope, reason, until, finding: request.finding };
  });
}

/** Finds one suppression by a prefix of its ID, or all those made from a finding by the finding's whole ID. */
export function findSuppressions(suppressions: readonly Suppression[], typed: string): Suppression[] {
  const start = typed.trim().toUpperCase();
  const exact = suppressions.filter(({ id, finding }) => id.toUpperCase() === start || finding === start);
  if (exact.length > 0) return exact;
  const found = suppressions.filter(({ id }) => start && (id.startsWith(start) || id.startsWith(`SUP-${start}`)));
  return [onlyMatch("suppression", typed, found)];
}
