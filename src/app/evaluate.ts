/** Scoring this machine's rules on labelled calls. It opens no store. */
import { loadPolicy } from "../detection/rules/mod.ts";
import { DEFAULT_MIX, type Evaluation, evaluateSessions, mixSessions, streamLabelled } from "./evaluation/mod.ts";

export const EVALUATION_MODES = ["benchmark", "live"] as const;

export interface EvaluationRequest {
  /** `live` applies the user's suppressions and trusted hosts and paths. `benchmark` ignores them. */
  mode: (typeof EVALUATION_MODES)[number];
  /** The labelled file, or null for the default attack mix. */
  labeled: string | null;
}

export async function evaluateRules(
  dataDir: string,
  { mode, labeled }: EvaluationRequest,
): Promise<EvaluationRequest & Evaluation> {
  const { policy } = await loadPolicy(dataDir, { withSuppressions: mode === "live" });
  const sessions = labeled === null ? mixSessions(DEFAULT_MIX) : streamLabelled(labeled);
  return { mode, labeled, ...evaluateSessions(policy, sessions) };
}
