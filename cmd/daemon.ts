import { createLog, runDaemon } from "../src/app/daemon/mod.ts";
import { messageOf, UsageError } from "../src/base/mod.ts";
import { redact } from "../src/base/redact/mod.ts";
import {
  defineTool,
  EXIT,
  LISTEN_ARGS,
  listenRequest,
  parseSpan,
  runTool,
  stopSignal,
} from "../src/interfaces/cli/mod.ts";
import { SCAN_ARGS } from "../src/interfaces/cli/scan.ts";
import { Output } from "../src/interfaces/cli/terminal/mod.ts";
import { startServer } from "../src/interfaces/http/core/mod.ts";

export const daemon = defineTool({
  description: "Watch your agents, serve the dashboard and the API, and run the runner, in one process",
  args: {
    path: SCAN_ARGS.path,
    ...LISTEN_ARGS,
    interval: { type: "string", valueHint: "SPAN", description: "From one runner cycle to the next (default: 5m)" },
  },
  async run(args, context) {
    if (args._.includes("")) throw new UsageError("PATH is empty.");
    const request = { paths: args._, ...listenRequest(args), intervalMs: parseSpan(args.interval, "--interval") };
    const stop = new AbortController();
    void stopSignal().then(() => stop.abort());
    const log = createLog(writeLine, context);

    function print(value: object): void {
      if (context.json) context.out.json(value);
      context.out.flush();
    }

    let isReady = false;
    function onReady(url: string): void {
      isReady = true;
      const { host, port } = args;
      const place = [...(host ? ["--host", host] : []), ...(port ? ["--port", new URL(url).port] : [])];
      log("info", "dashboard", { message: `For a sign-in link, run: ${context.command("serve", "--link", ...place)}` });
      print({ url, pid: process.pid });
    }

    let status: number = EXIT.done;
    try {
      await runDaemon(context.store, context.config, { ...request, startServer, log, signal: stop.signal, onReady });
    } catch (error) {
      const message = messageOf(context.explain(error));
      log("error", "failed", { message });
      if (!isReady) print({ error: redact(message) });
      status = EXIT.failed;
    }
    // A scan or a request that outlasted the grace period would keep the process alive.
    process.exit(status);
  },
});

function writeLine(line: string): void {
  // A new one each time, since an `Output` gives up for good after a failure such as a full disk.
  const errors = new Output(2);
  errors.lines([line]);
  errors.flush();
}

if (import.meta.main) await runTool(daemon, "daemon");
