import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeDemo } from "../src/app/evaluation/mod.ts";
import { UsageError, visible } from "../src/base/mod.ts";
import { type Context, defineTool, parsePort, runTool, stopSignal } from "../src/interfaces/cli/mod.ts";
import { finishScan, scan } from "../src/interfaces/cli/scan.ts";
import { hanging } from "../src/interfaces/cli/terminal/mod.ts";

/** Whatever the flags or the environment say, it uses a store and settings of its own. */
async function serve(context: Context, port: number): Promise<void> {
  const { out, log } = context;
  // First, so that a signal during the filling still ends in cleaning up.
  const signalled = Promise.race([stopSignal(), once(process, "SIGHUP")]);
  // A proxy could not reach the demo's own services, and should not hear of them.
  process.env.no_proxy = process.env.NO_PROXY = "127.0.0.1";
  const { serveDemo } = await import("../src/app/demo/mod.ts");
  const { startServer } = await import("../src/interfaces/http/core/mod.ts");
  await using served = await serveDemo(startServer, { port, warn: log.warn });
  const { server, dataDir } = served;
  const link = server.signInLink();
  context.location = { dataDir };
  if (context.json) out.json({ url: server.url, sign_in_link: link, data_dir: dataDir });
  else {
    const note = "Everything here is made up, and your own store is untouched. Ctrl-C stops the demo and deletes it.";
    const another = context.command("serve", "--link", "--port", new URL(server.url).port);
    out.lines([
      ...hanging(context.screen, "", note, "dim"),
      "",
      `Dashboard: ${link}`,
      `The link works once. For another: ${visible(another)}`,
    ]);
  }
  out.flush();
  await signalled;
}

export const demo = defineTool({
  description: "Scan a made-up day of agent work in a scratch store, to see what secops does",
  args: {
    serve: { type: "boolean", description: "Serve the dashboard on two made-up weeks instead, until stopped" },
    port: { type: "string", valueHint: "N", description: "With --serve, the port (default: any free one)" },
  },
  async run(args, context) {
    if (args.serve) return serve(context, parsePort(args.port) ?? 0);
    if (args.port !== undefined) throw new UsageError("--port goes with --serve.");
    const folder = mkdtempSync(join(tmpdir(), "secops-demo-"));
    const example = join(folder, "openclaw");
    const dataDir = join(folder, "data");
    // Whatever the flags or the environment say, made-up findings never go into a real store.
    context.location = { dataDir };
    writeDemo(example, new Date());
    const run = await scan(context, { paths: [example], notify: false });
    if (!context.json) {
      const note = `This is a made-up example, and your own store is untouched. It stays in ${folder} for you to explore or delete.`;
      context.out.lines([...hanging(context.screen, "", visible(note), "dim"), ""]);
    }
    return finishScan(context, run, { extra: { data_dir: dataDir } });
  },
});

if (import.meta.main) await runTool(demo, "demo");
