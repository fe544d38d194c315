import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import {
  hasReadNothing,
  parseScanRequest,
  readOverview,
  SCAN_ARGS,
  scanResult,
  scanWithProgress,
} from "../src/interfaces/cli/scan.ts";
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
    const isFirst = await hasReadNothing(context);
    const run = await scanWithProgress(context, request);
    const overview = isFirst && run.sessions > 0 ? await readOverview(context) : undefined;
    return scanResult(context, run, { ...request, overview });
  },
});

if (import.meta.main) await runTool(live, "live");
