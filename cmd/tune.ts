import { join } from "node:path";
import { DEFAULT_MIX, LEAST_TO_TUNE, mixSessions, readLabelled, tuneThresholds } from "../src/evaluation/mod.ts";
import { loadPolicy } from "../src/rules/mod.ts";
import { tuningLines } from "../src/terminal/mod.ts";
import { defineTool, runTool } from "./cli/mod.ts";

export const tune = defineTool({
  description: "Search for better thresholds on labelled calls, and print the change without applying it",
  args: {
    quick: { type: "boolean", description: "Try fewer values" },
    labeled: { type: "string", valueHint: "FILE", description: "A JSON array or JSON Lines (default: the attack mix)" },
  },
  async run({ quick, labeled = null }, { dataDir, out, json, screen, progress }) {
    const loaded = await loadPolicy(dataDir, { silences: false });
    const sessions = labeled === null ? mixSessions(DEFAULT_MIX) : readLabelled(labeled);
    const tuning = tuneThresholds(loaded, sessions, { quick, progress: (part) => progress.update("Searching", part) });
    progress.clear();
    const result = { labeled, ...tuning };
    if (json) out.json(result);
    else out.lines(tuningLines(result, screen, { least: LEAST_TO_TUNE, file: join(dataDir, "config.toml") }));
  },
});

if (import.meta.main) await runTool(tune, "tune");
