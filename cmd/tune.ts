import { join } from "node:path";
import {
  DEFAULT_MIX,
  LEAST_TO_TUNE,
  mixSessions,
  readLabelled,
  type Tuning,
  tuneThresholds,
} from "../src/app/evaluation/mod.ts";
import type { Remediation } from "../src/contracts/mod.ts";
import { loadPolicy } from "../src/detection/rules/mod.ts";
import { type Context, defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { tuningLines } from "../src/interfaces/cli/views/evaluation.ts";
import { proposedLines } from "../src/interfaces/cli/views/suppression-views.ts";
import { proposeAction } from "../src/response/actions/mod.ts";

async function proposeChanges(context: Context, { changes }: Tuning): Promise<Remediation[]> {
  const { store, config, actor } = context;
  const actions: Remediation[] = [];
  for (const { rule, to } of changes) {
    const thresholds = Object.fromEntries(Object.entries(to).map(([name, value]) => [name, String(value)]));
    const parameters = { ...thresholds, reason: "Found by tune, and confirmed on held-out sessions" };
    actions.push(await proposeAction({ store, config }, { kind: "tune_rule", target: rule, parameters, actor }));
  }
  await context.afterChange();
  return actions;
}

export const tune = defineTool({
  description: "Search for better thresholds on labelled calls, and print the change without applying it",
  args: {
    quick: { type: "boolean", description: "Try fewer values" },
    propose: { type: "boolean", description: "Propose an improvement, as a tune_rule action for each rule" },
    labeled: { type: "string", valueHint: "FILE", description: "A JSON array or JSON Lines (default: the attack mix)" },
  },
  async run({ quick, propose, labeled = null }, context) {
    const { dataDir, out, json, screen, progress } = context;
    const loaded = await loadPolicy(dataDir, { silences: false });
    const sessions = labeled === null ? mixSessions(DEFAULT_MIX) : readLabelled(labeled);
    const tuning = tuneThresholds(loaded, sessions, { quick, progress: (part) => progress.update("Searching", part) });
    progress.clear();
    const result = { labeled, ...tuning };
    const actions = propose && tuning.result === "improved" ? await proposeChanges(context, tuning) : [];
    if (json) return out.json({ ...result, ...(propose && { actions: actions.map(({ id }) => id) }) });
    if (actions.length > 0) return out.lines(proposedLines(actions, context.view));
    out.lines(tuningLines(result, screen, { least: LEAST_TO_TUNE, file: join(dataDir, "config.toml") }));
  },
});

if (import.meta.main) await runTool(tune, "tune");
