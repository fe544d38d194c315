import { messageOf } from "../src/base/mod.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { finishScan, SCAN_ARGS, scan, scanRequest, summaryOf } from "../src/interfaces/cli/scan.ts";
import { PLAIN_SCREEN } from "../src/interfaces/cli/terminal/mod.ts";
import { openRunLog } from "../src/scan/mod.ts";

export const daily = defineTool({
  description: "Run live for a scheduler: keep a timestamped log, and print the latest findings",
  args: SCAN_ARGS,
  async run(args, context) {
    const request = scanRequest(args);
    const log = openRunLog(context.dataDir);
    const reporter = { log: ({ args }: { args: unknown[] }) => log.write(args.join(" ")) };
    context.log.addReporter(reporter);
    log.write("Scan started");
    try {
      const run = await scan(context, request);
      log.write(summaryOf({ ...context.view, screen: PLAIN_SCREEN, verbose: true }, context.store, run).join("\n"));
      const status = finishScan(context, run, { ...request, extra: { log: log.path } });
      log.write(`Scan ended with exit status ${status}`);
      return status;
    } catch (error) {
      log.write(`Scan failed: ${messageOf(context.explain(error))}`);
      throw error;
    } finally {
      context.log.removeReporter(reporter);
      context.log.info(`Log: ${log.path}`);
    }
  },
});

if (import.meta.main) await runTool(daily, "daily");
