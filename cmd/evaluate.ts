import { EVALUATION_MODES, evaluateRules } from "../src/app/evaluate.ts";
import { defineTool, parseWord, runTool } from "../src/interfaces/cli/mod.ts";
import { evaluationLines } from "../src/interfaces/cli/views/evaluation.ts";

export const evaluate = defineTool({
  description: "Measure precision, recall and F1 on labelled calls, and list the misses and false alarms",
  args: {
    labeled: {
      type: "string",
      valueHint: "FILE",
      description: "Labelled calls, as a JSON array or JSON Lines (default: the attack mix)",
    },
    mode: {
      type: "string",
      valueHint: "MODE",
      description: "benchmark (the default) ignores your suppressions and trusted hosts and paths; live applies them",
    },
  },
  async run({ labeled = null, mode = "benchmark" }, { dataDir, view }) {
    const result = await evaluateRules(dataDir, { mode: parseWord(mode, EVALUATION_MODES, "mode"), labeled });
    return { value: result, view: () => evaluationLines(result, view) };
  },
});

if (import.meta.main) await runTool(evaluate, "evaluate");
