/** Searching for better thresholds, and proposing them as actions. */
import type { Remediation } from "../contracts/mod.ts";
import { loadPolicy } from "../detection/rules/mod.ts";
import { propose } from "./actions.ts";
import type { App } from "./app.ts";
import { DEFAULT_MIX, mixSessions, streamLabelled, type Tuning, tuneThresholds } from "./evaluation/mod.ts";

const REASON = "Found by tune, and confirmed on held-out sessions";

interface SearchOptions {
  /** A file of labelled calls. By default, the built-in attack mix. */
  labeled?: string;
  quick?: boolean;
  progress?(fraction: number): void;
}

/** It changes nothing, and opens no store. */
export async function searchThresholds(dataDir: string, { labeled, ...options }: SearchOptions): Promise<Tuning> {
  const loaded = await loadPolicy(dataDir, { withSuppressions: false });
  return tuneThresholds(loaded, labeled === undefined ? mixSessions(DEFAULT_MIX) : streamLabelled(labeled), options);
}

/**
 * Proposes a `tune_rule` action for each changed rule, or none unless the held-out sessions confirmed the improvement.
 */
export async function proposeTuning(
  app: App,
  { result, changes }: Tuning,
  { actor }: { actor: string },
): Promise<Remediation[]> {
  if (result !== "improved") return [];
  const actions: Remediation[] = [];
  for (const { rule, to } of changes) {
    const thresholds = Object.fromEntries(Object.entries(to).map(([name, value]) => [name, String(value)]));
    const parameters = { ...thresholds, reason: REASON };
    actions.push(await propose(app, { kind: "tune_rule", target: rule, parameters, actor }));
  }
  return actions;
}
