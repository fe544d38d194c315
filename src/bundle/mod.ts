/** Bundles what runs outside Bun. Both functions are also macros, which is how that gets into the binary and the worker. */
import { join } from "node:path";
import type { PageBundle } from "../dashboard/mod.ts";

/** The dashboard's script and styles. */
export async function bundlePage(): Promise<PageBundle> {
  return JSON.parse(await build("build-page.ts", "the dashboard"));
}

/** The OpenClaw plugin's module. */
export async function bundlePlugin(): Promise<string> {
  return await build("build-plugin.ts", "the plugin");
}

/** In a process of its own: a macro may not call the bundler, and a server should not keep its memory. */
async function build(script: string, what: string): Promise<string> {
  const folder = import.meta.dir;
  const builder = Bun.spawn([process.execPath, join(folder, script)], { cwd: folder, stderr: "pipe" });
  const [built, errors] = await Promise.all([builder.stdout.text(), builder.stderr.text()]);
  if ((await builder.exited) !== 0) throw new Error(`Cannot bundle ${what}: ${errors}`);
  return built;
}
