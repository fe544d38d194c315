/** `scripts/bun run edge` runs the hosted worker on this machine. */
import { once } from "node:events";
import { join } from "node:path";
import { makePrivateFolder } from "../src/base/files/mod.ts";
import { ROLES, tokenVariable } from "../src/base/http/mod.ts";
import { messageOf } from "../src/base/mod.ts";
import { readWorkspace } from "../src/base/settings/mod.ts";
import { defineTool, parsePort, runTool } from "../src/interfaces/cli/mod.ts";
import wrangler from "../wrangler.toml";
import { startEdge } from "./edge/launcher.ts";

const DEFAULT_PORT = 8787;

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

const edge = defineTool({
  description: "Run the hosted edge worker on local workerd, with its database under the data folder",
  args: {
    port: { type: "string", valueHint: "N", description: `The port, or 0 for any free one (default: ${DEFAULT_PORT})` },
  },
  async run(args, context) {
    const port = parsePort(args.port) ?? DEFAULT_PORT;
    const { config, log } = context;
    const names = [
      ...ROLES.map(tokenVariable),
      "SECOPS_WORKSPACE",
      "SECOPS_RATE_LIMIT",
      "SECOPS_LEASE_SECONDS",
      "SECOPS_NOTIFY_URL",
      "SECOPS_NOTIFY_FORMAT",
    ] as const;
    const settings = Object.fromEntries(names.map((name) => [name, config.setting(name)]));
    const folder = join(config.dataDir, "edge");
    makePrivateFolder(config.dataDir);

    await using running = await startEdge({ folder, port, settings, log: log.warn });
    // Miniflare's own listeners would end the process at once, and with a failure.
    for (const signal of SIGNALS) process.removeAllListeners(signal);
    const signalled = Promise.race(SIGNALS.map((signal) => once(process, signal)));
    const tick = (): Promise<void> => running.scheduled().catch((error) => log.warn(messageOf(error)));
    await tick();
    const cron = Bun.cron(wrangler.triggers.crons[0], tick);

    const unset = ROLES.map(tokenVariable).filter((name) => !settings[name]);
    if (unset.length > 0) log.warn(`A role without a token refuses everyone. Not set: ${unset.join(", ")}`);
    context.print({
      value: { url: running.url, workspace: readWorkspace(config), folder, unset },
      view: () => [`Listening on ${running.url}`],
    });

    await signalled;
    cron.stop();
    // The last scheduled run also flushes the access log.
    await tick();
  },
});

await runTool(edge, "edge");
