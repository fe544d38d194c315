import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { parseScanRequest, SCAN_ARGS, scanWithLog } from "../src/interfaces/cli/scan.ts";

export const daily = defineTool({
  description:
    "Scan from cron or a timer: like the live command, but it keeps a timestamped log and prints the latest findings",
  args: SCAN_ARGS,
  run: (args, context) => scanWithLog(context, parseScanRequest(args)),
});

if (import.meta.main) await runTool(daily, "daily");
