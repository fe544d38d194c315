import { runDaemon } from "../src/app/daemon/mod.ts";
import { UsageError } from "../src/base/mod.ts";
import {
  defineTool,
  EXIT,
  LISTEN_ARGS,
  POLL_ARG,
  parseDurationFlag,
  parseListenArgs,
  runTool,
  waitForStopSignal,
} from "../src/interfaces/cli/mod.ts";
import { SCAN_ARGS } from "../src/interfaces/cli/scan.ts";
import { createDaemonOutput } from "../src/interfaces/cli/views/daemon-output.ts";
import { startServer } from "../src/interfaces/http/local/mod.ts";

export const daemon = defineTool({
  description: "Watch your agents, serve the dashboard and the API, and run the runner's cycles, all in one process",
  args: {
    path: SCAN_ARGS.path,
    ...LISTEN_ARGS,
    interval: { type: "string", valueHint: "SPAN", description: "The time between runner cycles (default: 5m)" },
    poll: POLL_ARG,
  },
  async run(args, context) {
    if (args._.includes("")) throw new UsageError("PATH is empty.");
    const request = {
      paths: args._,
      ...parseListenArgs(args),
      intervalMs: parseDurationFlag(args.interval, "--interval"),
      pollMs: parseDurationFlag(args.poll, "--poll"),
    };
    const stop = new AbortController();
    void waitForStopSignal().then(() => stop.abort());
    const { log, onReady, onFailure } = createDaemonOutput(context, args);
    let status: number = EXIT.done;
    try {
      await runDaemon(context.store, context.config, { ...request, startServer, log, signal: stop.signal, onReady });
    } catch (error) {
      onFailure(error);
      status = EXIT.failed;
    }
    // A scan or a request that outlasted the grace period would keep the process alive.
    process.exit(status);
  },
});

if (import.meta.main) await runTool(daemon, "daemon");
