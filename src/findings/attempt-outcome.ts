import type { Finding } from "../contracts/mod.ts";

/** `denied`, `failed` or `denied or failed`, if every attempt at what the title describes ended that way. */
export function failedAttemptOutcome({ title, evidence }: Pick<Finding, "title" | "evidence">): string | undefined {
  const attempts = evidence.filter((event) => event.kind === "call" && event.headlines.includes(title));
  const outcomes = [...new Set(attempts.map((event) => event.outcome))];
  const allFailed = outcomes.length > 0 && outcomes.every((outcome) => outcome === "denied" || outcome === "failed");
  return allFailed ? outcomes.sort().join(" or ") : undefined;
}
