import { defineTool, runTool } from "./cli/mod.ts";
import { finishScan, SCAN_ARGS, scan, scanRequest } from "./cli/scan.ts";

export const live = defineTool({
  description: "Read what is new in your agents' telemetry, and report what deserves attention",
  args: SCAN_ARGS,
  async run(args, context) {
    const request = scanRequest(args);
    return finishScan(context, await scan(context, request), request);
  },
});

if (import.meta.main) await runTool(live, "live");
