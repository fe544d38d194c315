import type { JSX } from "preact";
import type { GuardDecision, Outcome } from "../../../../contracts/mod.ts";
import { Tag } from "../ui/tags.tsx";

export const OUTCOME_LABELS = {
  succeeded: "Succeeded",
  failed: "Failed",
  denied: "Denied",
  unknown: "Outcome unknown",
};

export const GUARD_LABELS: Record<GuardDecision, string> = {
  blocked: "Blocked by the guard",
  asked: "The guard asked",
  would_block: "The guard would block",
  allowed: "Allowed by the user",
};

/** How a call ended. Most succeed, so that is not marked. */
export function CallTags({ outcome, guard }: { outcome: Outcome; guard?: GuardDecision | null }): JSX.Element {
  if (guard === "blocked") return <Tag tone="good">{GUARD_LABELS.blocked}</Tag>;
  return (
    <>
      {outcome !== "succeeded" && <Tag tone={outcome === "denied" ? "good" : "neutral"}>{OUTCOME_LABELS[outcome]}</Tag>}
      {guard && <Tag tone="medium">{GUARD_LABELS[guard]}</Tag>}
    </>
  );
}
