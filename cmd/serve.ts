import { urlOf } from "../src/base/http/mod.ts";
import { UsageError, visible } from "../src/base/mod.ts";
import {
  type Context,
  defineTool,
  LISTEN_ARGS,
  listenRequest,
  runTool,
  stopSignal,
} from "../src/interfaces/cli/mod.ts";
import { LIFETIME_SECONDS, signInLink, startServer } from "../src/interfaces/http/core/mod.ts";

function linkLine(link: string): string {
  return `Dashboard: ${visible(link)} (works once, for ${LIFETIME_SECONDS.link / 60} minutes)`;
}

function printLink({ config, json, out }: Context, host: string, port: number): undefined {
  if (port === 0) throw new UsageError("Cannot make a link for --port 0: give the port that the server printed.");
  const url = urlOf(host, port);
  const link = signInLink(config, url);
  if (json) out.json({ url, sign_in_link: link });
  else out.lines([linkLine(link)]);
}

export const serve = defineTool({
  description: "Serve the dashboard and the HTTP API",
  args: {
    ...LISTEN_ARGS,
    link: { type: "boolean", description: "Only print a new sign-in link, for the server that is running there" },
  },
  async run(args, context) {
    const { host, port } = listenRequest(args);
    if (args.link) return printLink(context, host, port);
    const { store, config, out, log } = context;
    const server = await startServer(store, config, { host, port, warn: log.warn });
    // Before the URL is printed, since whoever reads it may stop us at once.
    const signalled = stopSignal();

    const { url, workspace, generated, envFile } = server;
    const link = server.signInLink();
    if (generated.length > 0) log.info(`Wrote ${generated.join(", ")} to ${envFile}`);
    if (context.json) out.json({ url, workspace, generated, env_file: envFile, sign_in_link: link });
    else out.lines([`Listening on ${visible(url)}`, linkLine(link)]);
    out.flush();

    await signalled;
    await server.stop();
  },
});

if (import.meta.main) await runTool(serve, "serve");
