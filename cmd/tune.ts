import { join } from "node:path";
import { MIN_CALLS_TO_TUNE } from "../src/app/evaluation/mod.ts";
import { proposeTuning, searchThresholds } from "../src/app/tune.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { tuningLines } from "../src/interfaces/cli/views/evaluation.ts";
import { proposedLines } from "../src/interfaces/cli/views/suppression-views.ts";

export const tune = defineTool({
  description: "Search for better thresholds on labelled calls, and print the change without applying it",
  args: {
    quick: { type: "boolean", description: "Try fewer threshold values, to finish sooner" },
    propose: {
      type: "boolean",
      description: "If better thresholds are found, propose a tune_rule action for each rule that would change",
    },
    labeled: {
      type: "string",
      valueHint: "FILE",
      description: "Labelled calls, as a JSON array or JSON Lines (default: the attack mix)",
    },
  },
  async run({ quick, propose, labeled }, context) {
    const { dataDir, screen, progress } = context;
    const tuning = await searchThresholds(dataDir, {
      labeled,
      quick,
      progress: (fraction) => progress.update("Searching", fraction),
    });
    progress.clear();
    const actions = propose ? await proposeTuning(context, tuning, { actor: context.actor }) : [];
    const result = { labeled: labeled ?? null, ...tuning };
    const advice = { minCalls: MIN_CALLS_TO_TUNE, file: join(dataDir, "config.toml") };
    return {
      value: { ...result, ...(propose && { actions: actions.map(({ id }) => id) }) },
      view: () => (actions.length > 0 ? proposedLines(actions, context.view) : tuningLines(result, screen, advice)),
    };
  },
});

if (import.meta.main) await runTool(tune, "tune");
