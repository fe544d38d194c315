import { DEFAULT_MIX, evaluateSessions, mixSessions, readLabelled } from "../src/app/evaluation/mod.ts";
import { loadPolicy } from "../src/detection/rules/mod.ts";
import { defineTool, parseWord, runTool } from "../src/interfaces/cli/mod.ts";
import { evaluationLines } from "../src/interfaces/cli/views/evaluation.ts";

const MODES = ["benchmark", "live"] as const;

export const evaluate = defineTool({
  description: "Measure precision, recall and F1 on labelled calls, and list the misses and false alarms",
  args: {
    labeled: { type: "string", valueHint: "FILE", description: "A JSON array or JSON Lines (default: the attack mix)" },
    mode: {
      type: "string",
      valueHint: "MODE",
      description: "benchmark (the default) leaves out your suppressions and trusted lists; live applies them",
    },
  },
  async run({ labeled = null, mode: typed = "benchmark" }, { dataDir, out, json, view }) {
    const mode = parseWord(typed, MODES, "mode");
    const { policy } = await loadPolicy(dataDir, { silences: mode === "live" });
    const sessions = labeled === null ? mixSessions(DEFAULT_MIX) : readLabelled(labeled);
    const result = { mode, labeled, ...evaluateSessions(policy, sessions) };
    if (json) out.json(result);
    else out.lines(evaluationLines(result, view));
  },
});

if (import.meta.main) await runTool(evaluate, "evaluate");
