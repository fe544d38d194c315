import { formatServerUrl } from "../src/base/http/mod.ts";
import { UsageError } from "../src/base/mod.ts";
import { defineTool, LISTEN_ARGS, parseListenArgs, runTool, waitForStopSignal } from "../src/interfaces/cli/mod.ts";
import { serverStartedResult, signInLinkResult } from "../src/interfaces/cli/views/serve-results.ts";
import { signInLink, startServer } from "../src/interfaces/http/local/mod.ts";

export const serve = defineTool({
  description: "Serve the dashboard and the HTTP API",
  args: {
    ...LISTEN_ARGS,
    link: {
      type: "boolean",
      description: "Print a new sign-in link for the server already running at --host and --port",
    },
  },
  async run(args, context) {
    const { host, port } = parseListenArgs(args);
    if (args.link) {
      if (port === 0) throw new UsageError("Cannot make a link for --port 0: give the port that the server printed.");
      const url = formatServerUrl(host, port);
      return signInLinkResult(url, signInLink(context.config, url));
    }
    const server = await startServer(context.store, context.config, { host, port, warn: context.warn });
    // The signal handlers go in before the URL is printed, because whoever reads it may stop the server at once.
    const signalled = waitForStopSignal();
    const { generated, envFile } = server;
    if (generated.length > 0) context.log.info(`Wrote ${generated.join(", ")} to ${envFile}`);
    context.print(serverStartedResult(server, server.signInLink()));
    await signalled;
    await server.stop();
  },
});

if (import.meta.main) await runTool(serve, "serve");
