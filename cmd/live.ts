import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { parseScanRequest, SCAN_ARGS, scanResult, scanWithProgress } from "../src/interfaces/cli/scan.ts";
import { watch } from "../src/interfaces/cli/watch.ts";

export const live = defineTool({
  description: "Scan what your agents have done since the last scan, and report the findings",
  args: {
    ...SCAN_ARGS,
    watch: { type: "boolean", description: "Keep running, and scan new activity as soon as an agent records it" },
  },
  async run(args, context) {
    const request = parseScanRequest(args);
    if (args.watch) return await watch(context, request);
    return scanResult(context, await scanWithProgress(context, request), request);
  },
});

if (import.meta.main) await runTool(live, "live");
