/** Turns the dashboard's sources into its script and its styles. */
import { join } from "node:path";
import type { PageBundle } from "../dashboard/mod.ts";

/**
 * Also a macro, which is how the page gets into the binary and the worker. It builds in a process of its own: a macro
 * may not call the bundler, and a server should not keep its memory.
 */
export async function bundlePage(): Promise<PageBundle> {
  const folder = import.meta.dir;
  const builder = Bun.spawn([process.execPath, join(folder, "build.ts")], { cwd: folder, stderr: "pipe" });
  const [built, errors] = await Promise.all([builder.stdout.text(), builder.stderr.text()]);
  if ((await builder.exited) !== 0) throw new Error(`Cannot bundle the dashboard: ${errors}`);
  return JSON.parse(built);
}
