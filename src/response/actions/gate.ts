/** What every command of the gate is given, and its two settings. */

import { SecopsError, spanOf, UsageError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import { switchSetting } from "../../base/settings/mod.ts";
import type { Executor, Surroundings } from "./executor.ts";

const NAME_LENGTH = 100;
const LONGEST_TERM_MS = 365 * 86_400_000;

export interface Gate extends Surroundings {
  /** By default, the built-in ones. */
  executors?: readonly Executor[];
  now?(): number;
  /** Called once if another action of its class has to end first. */
  onWait?(): void;
}

export function nowOf({ now = Date.now }: Gate): number {
  return now();
}

export function actorOf(typed: string): string {
  if (typed.trim() === "") throw new UsageError("Cannot record an action without the name of who acts");
  return cleanText(typed.trim(), NAME_LENGTH);
}

export function isSameActor(a: string, b: string): boolean {
  return a.normalize("NFKC").toLowerCase() === b.normalize("NFKC").toLowerCase();
}

export function needsSecondApprover({ config }: Pick<Surroundings, "config">): boolean {
  return switchSetting(config, "SECOPS_REQUIRE_SECOND_APPROVER") ?? false;
}

/** How long an approval lasts, in milliseconds. */
export function approvalTerm({ config }: Pick<Surroundings, "config">): number {
  const typed = config.setting("SECOPS_APPROVAL_TTL") ?? "24h";
  const term = spanOf(typed.trim());
  if (term && term <= LONGEST_TERM_MS) return term;
  throw new SecopsError(`Cannot use "${typed}" for SECOPS_APPROVAL_TTL: it takes a span from 1s to 365d, such as 24h`);
}
