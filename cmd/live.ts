import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { finishScan, SCAN_ARGS, scan, scanRequest } from "../src/interfaces/cli/scan.ts";
import { watch } from "../src/interfaces/cli/watch.ts";

export const live = defineTool({
  description: "Read what is new in your agents' telemetry, and report what deserves attention",
  args: {
    ...SCAN_ARGS,
    watch: { type: "boolean", description: "Keep running, and report each finding as soon as it is written" },
  },
  async run(args, context) {
    const request = scanRequest(args);
    if (args.watch) return await watch(context, request);
    return finishScan(context, await scan(context, request), request);
  },
});

if (import.meta.main) await runTool(live, "live");
