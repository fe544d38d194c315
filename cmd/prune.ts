import { prune as pruneStore } from "../src/app/retention/mod.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { pruneLines } from "../src/interfaces/cli/views/prune-summary.ts";

export const prune = defineTool({
  description: "Remove events, logs and reports that are older than their retention period. Findings are never removed",
  args: { "dry-run": { type: "boolean", description: "Only count what would be removed" } },
  async run(args, context) {
    const result = await pruneStore(context.requireStore(), context.config, {
      dryRun: args["dry-run"],
      onWait: () => context.log.info("A scan is running; waiting for it to end"),
    });
    return { value: result, view: () => pruneLines(result) };
  },
});

if (import.meta.main) await runTool(prune, "prune");
