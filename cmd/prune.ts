import { prune as pruneStore } from "../src/app/retention/mod.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { prunedLines } from "../src/interfaces/cli/views/care-views.ts";

export const prune = defineTool({
  description: "Remove the events, logs and reports that are past their term. Findings always stay",
  args: { "dry-run": { type: "boolean", description: "Only count what would be removed" } },
  async run(args, context) {
    const pruned = await pruneStore(context.requireStore(), context.config, {
      dryRun: args["dry-run"],
      onWait: () => context.log.info("A scan is running; waiting for it to end"),
    });
    if (context.json) context.out.json(pruned);
    else context.out.lines(prunedLines(pruned));
  },
});

if (import.meta.main) await runTool(prune, "prune");
