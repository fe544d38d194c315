import { once } from "node:events";
import { UsageError } from "../src/base/mod.ts";
import { type Context, defineTool, parsePort, runTool, waitForStopSignal } from "../src/interfaces/cli/mod.ts";
import { readOverview, scanResult, scanWithProgress } from "../src/interfaces/cli/scan.ts";
import { demoNoticeLines, servedDemoResult } from "../src/interfaces/cli/views/demo-views.ts";

async function serveUntilStopped(context: Context, port: number): Promise<undefined> {
  // The signal handlers go in first, so that the demo is cleaned up even if it is stopped while being built.
  const signalled = Promise.race([waitForStopSignal(), once(process, "SIGHUP")]);
  const { serveDemo } = await import("../src/app/demo/mod.ts");
  const { startServer } = await import("../src/interfaces/http/local/mod.ts");
  await using served = await serveDemo(startServer, { port, warn: context.warn });
  const { server, dataDir } = served;
  context.location = { dataDir };
  context.print(servedDemoResult({ url: server.url, link: server.signInLink(), dataDir }, context.view));
  await signalled;
}

export const demo = defineTool({
  description: "See what secops does: scan two weeks of sample agent activity in a temporary store",
  args: {
    serve: {
      type: "boolean",
      description: "Serve the dashboard with sample data instead, until you stop it",
    },
    port: { type: "string", valueHint: "N", description: "The port for --serve (default: any free one)" },
  },
  async run(args, context) {
    if (args.serve) return serveUntilStopped(context, parsePort(args.port) ?? 0);
    if (args.port !== undefined) throw new UsageError("--port can only be used with --serve.");
    const { reviewSecrets, writeDemoSample } = await import("../src/app/demo/mod.ts");
    const { folder, paths, dataDir } = await writeDemoSample();
    // Overrides the flags and the environment, so that made-up findings never go into a real store.
    context.location = { dataDir };
    const run = await scanWithProgress(context, { paths, notify: false });
    reviewSecrets(context.store);
    context.printText(demoNoticeLines(folder, context.screen));
    return scanResult(context, run, { extra: { data_dir: dataDir }, overview: await readOverview(context) });
  },
});

if (import.meta.main) await runTool(demo, "demo");
