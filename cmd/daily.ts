import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { parseScanRequest, SCAN_ARGS, scanWithLog } from "../src/interfaces/cli/scan.ts";

export const daily = defineTool({
  description: "Run live for a scheduler: keep a timestamped log, and print the latest findings",
  args: SCAN_ARGS,
  run: (args, context) => scanWithLog(context, parseScanRequest(args)),
});

if (import.meta.main) await runTool(daily, "daily");
