/** Making and finding suppressions. Adding or removing one here is audited, but is no approved action. */
import { lockBeside, type Store } from "../../../db/mod.ts";
import { SecopsError, UsageError } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Suppression, SuppressionScope } from "../../contracts/mod.ts";
import { auditPolicy } from "./audit-policy.ts";
import { digest } from "./fingerprint.ts";
import { loadPolicy } from "./load-policy.ts";
import { writeSuppressions } from "./suppression-file.ts";

const MAX_REASON_LENGTH = 500;

/** Who changes the policy of which data folder. */
export interface Author {
  dataDir: string;
  actor: string;
  /** Called once if a scan or another change has to end first. */
  onWait(): void;
}

export interface SuppressionRequest {
  scopes: readonly SuppressionScope[];
  reason: string;
  /** Epoch milliseconds. */
  until: number;
  finding?: string;
}

async function rewrite(store: Store, author: Author, edit: (current: Suppression[]) => Suppression[]): Promise<void> {
  const { dataDir, actor, onWait } = author;
  // The scan's lock, so that neither another writer nor a scan works from a policy that has just been replaced.
  using _lock = await lockBeside(store, "scan", onWait);
  const before = await loadPolicy(dataDir);
  const edited = edit(before.policy.suppressions);
  // Edits by hand that no scan has seen yet are not this author's.
  auditPolicy(store, before);
  writeSuppressions(dataDir, edited);
  auditPolicy(store, await loadPolicy(dataDir), actor);
}

/** Redacted. */
export function parseReason(typed: string): string {
  const reason = redact(typed.trim());
  if (reason !== "" && reason.length <= MAX_REASON_LENGTH) return reason;
  throw new UsageError(`Cannot suppress: the reason takes from 1 to ${MAX_REASON_LENGTH} characters.`);
}

/** A suppression for each scope. Its ID follows from its scope, so suppressing the same again renews it. */
export function createSuppressions(terms: SuppressionRequest): Suppression[] {
  const reason = parseReason(terms.reason);
  const until = new Date(terms.until).toISOString().replace(/\.\d+/, "");
  return terms.scopes.map((scope): Suppression => {
    const id = `SUP-${digest(scope).slice(0, 8).toUpperCase()}`;
    return { id, ...scope, reason, until, finding: terms.finding };
  });
}

export async function addSuppressions(store: Store, terms: SuppressionRequest, author: Author): Promise<Suppression[]> {
  const added = createSuppressions(terms);
  await rewrite(store, author, (current) => [
    ...new Map([...current, ...added].map((entry) => [entry.id, entry])).values(),
  ]);
  return added;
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

/** Removes what `typed` names, by a start of an ID or by a finding's whole ID: all of it, or none if one is unknown. */
export async function removeSuppressions(
  store: Store,
  typed: readonly string[],
  author: Author,
): Promise<Suppression[]> {
  let removed = new Set<Suppression>();
  await rewrite(store, author, (current) => {
    removed = new Set(typed.flatMap((text) => findSuppressions(current, text)));
    return current.filter((entry) => !removed.has(entry));
  });
  return [...removed];
}
