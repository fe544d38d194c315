import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { parseScanRequest, SCAN_ARGS, scanResult, scanWithProgress } from "../src/interfaces/cli/scan.ts";
import { watch } from "../src/interfaces/cli/watch.ts";

export const live = defineTool({
  description: "Read what is new in your agents' telemetry, and report what deserves attention",
  args: {
    ...SCAN_ARGS,
    watch: { type: "boolean", description: "Keep running, and report each finding as soon as it is written" },
  },
  async run(args, context) {
    const request = parseScanRequest(args);
    if (args.watch) return await watch(context, request);
    return scanResult(context, await scanWithProgress(context, request), request);
  },
});

if (import.meta.main) await runTool(live, "live");
