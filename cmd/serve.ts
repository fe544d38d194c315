import { UsageError, visible } from "../src/contracts/mod.ts";
import { LIFETIME_SECONDS, signInLink, startServer, urlOf } from "../src/server/mod.ts";
import { type Context, defineTool, parsePort, runTool, stopSignal } from "./cli/mod.ts";

const USUAL_HOST = "127.0.0.1";
const USUAL_PORT = 8090;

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
    host: { type: "string", valueHint: "ADDRESS", description: `Where to listen (default: ${USUAL_HOST})` },
    port: { type: "string", valueHint: "N", description: `0 for any free port (default: ${USUAL_PORT})` },
    link: { type: "boolean", description: "Only print a new sign-in link, for the server that is running there" },
  },
  async run(args, context) {
    const port = parsePort(args.port) ?? USUAL_PORT;
    const host = args.host ?? USUAL_HOST;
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
