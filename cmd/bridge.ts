import { visible } from "../src/base/mod.ts";
import { BRIDGE_HOST, BRIDGE_PORT, startBridge } from "../src/interfaces/chat/mod.ts";
import { defineTool, parsePort, runTool, waitForStopSignal } from "../src/interfaces/cli/mod.ts";

export const bridge = defineTool({
  description: "Answer WhatsApp messages about findings, through Twilio",
  args: {
    host: { type: "string", valueHint: "ADDRESS", description: `The address to listen on (default: ${BRIDGE_HOST})` },
    port: { type: "string", valueHint: "N", description: `The port, or 0 for any free one (default: ${BRIDGE_PORT})` },
  },
  async run(args, context) {
    const port = parsePort(args.port);
    const { store, config, warn } = context;
    const { url, webhookUrl, stop } = await startBridge(store, config, { host: args.host, port, warn });
    // The signal handlers go in before the URL is printed, because whoever reads it may stop the server at once.
    const signalled = waitForStopSignal();
    context.print({
      value: { url, webhook_url: webhookUrl, signed: webhookUrl !== null },
      view: () => [`Listening on ${url}`, ...(webhookUrl ? [`Twilio's webhook: ${webhookUrl}`] : [])].map(visible),
    });
    await signalled;
    await stop();
  },
});

if (import.meta.main) await runTool(bridge, "bridge");
