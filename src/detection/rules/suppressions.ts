/** Making and finding suppressions. Adding or removing one here is audited, but is no approved action. */
import { formatTime, SecopsError, UsageError } from "../../base/mod.ts";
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

/** Redacted. */
export function parseReason(typed: string): string {
  const reason = redact(typed.trim());
  if (reason !== "" && reason.length <= MAX_REASON_LENGTH) return reason;
  throw new UsageError(`Cannot suppress: the reason must be 1 to ${MAX_REASON_LENGTH} characters long.`);
}

/** A suppression for each scope. Its ID follows from its scope, so suppressing the same again renews it. */
export function createSuppressions(request: SuppressionRequest): Suppression[] {
  const reason = parseReason(request.reason);
  const until = formatTime(request.until).replace(/\.\d+/, "");
  return request.scopes.map((scope): Suppression => {
    const id = `SUP-${digest(scope).slice(0, 8).toUpperCase()}`;
    return { id, ...scope, reason, until, finding: request.finding };
  });
}

/** By a start of an ID, or by a finding's whole ID for all that came from it. */
export function findSuppressions(suppressions: readonly Suppression[], typed: string): Suppression[] {
  const start = typed.trim().toUpperCase();
  const exact = suppressions.filter(({ id, finding }) => id.toUpperCase() === start || finding === start);
  if (exact.length > 0) return exact;
  const found = suppressions.filter(({ id }) => start && (id.startsWith(start) || id.startsWith(`SUP-${start}`)));
  if (found.length === 1) return found;
  if (found.length === 0) throw new SecopsError(`Cannot find suppression "${typed}": no ID starts that way`);
  throw new SecopsError(`Cannot tell which suppression "${typed}" means: ${found.map(({ id }) => id).join(", ")}`);
}
