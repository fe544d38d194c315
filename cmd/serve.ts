import { UsageError, visible } from "../src/contracts/mod.ts";
import { startServer } from "../src/server/mod.ts";
import { defineTool, parseCount, runTool, stopSignal } from "./cli/mod.ts";

const USUAL_HOST = "127.0.0.1";
const USUAL_PORT = 8090;
const LAST_PORT = 65_535;

export const serve = defineTool({
  description: "Serve the ontology, the findings and the sessions over HTTP",
  args: {
    host: { type: "string", valueHint: "ADDRESS", description: `Where to listen (default: ${USUAL_HOST})` },
    port: { type: "string", valueHint: "N", description: `0 for any free port (default: ${USUAL_PORT})` },
  },
  async run(args, context) {
    const port = parseCount(args.port, "--port") ?? USUAL_PORT;
    if (port > LAST_PORT) throw new UsageError(`Cannot use "${port}" for --port: it takes 0 to ${LAST_PORT}.`);
    const { store, config, out, log } = context;
    const server = await startServer(store, config, { host: args.host ?? USUAL_HOST, port, warn: log.warn });
    // Before the URL is printed, since whoever reads it may stop us at once.
    const signalled = stopSignal();

    const { url, workspace, generated, envFile } = server;
    if (generated.length > 0) log.info(`Wrote ${generated.join(", ")} to ${envFile}`);
    if (context.json) out.json({ url, workspace, generated, env_file: envFile });
    else out.lines([`Listening on ${visible(url)}`]);
    out.flush();

    await signalled;
    await server.stop();
  },
});

if (import.meta.main) await runTool(serve, "serve");
