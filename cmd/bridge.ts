import { visible } from "../src/base/mod.ts";
import { BRIDGE_HOST, BRIDGE_PORT, startBridge } from "../src/interfaces/chat/mod.ts";
import { defineTool, parsePort, runTool, stopSignal } from "../src/interfaces/cli/mod.ts";

export const bridge = defineTool({
  description: "Answer WhatsApp messages about findings, through Twilio",
  args: {
    host: { type: "string", valueHint: "ADDRESS", description: `Where to listen (default: ${BRIDGE_HOST})` },
    port: { type: "string", valueHint: "N", description: `0 for any free port (default: ${BRIDGE_PORT})` },
  },
  async run(args, context) {
    const port = parsePort(args.port);
    const { store, config, out, log } = context;
    const { url, webhookUrl, stop } = await startBridge(store, config, { host: args.host, port, warn: log.warn });
    // Before the URL is printed, since whoever reads it may stop us at once.
    const signalled = stopSignal();

    if (context.json) out.json({ url, webhook_url: webhookUrl, signed: webhookUrl !== null });
    else out.lines([`Listening on ${url}`, ...(webhookUrl ? [`Twilio's webhook: ${webhookUrl}`] : [])].map(visible));
    out.flush();

    await signalled;
    await stop();
  },
});

if (import.meta.main) await runTool(bridge, "bridge");
