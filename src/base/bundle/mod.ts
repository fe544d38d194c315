/** Runs the scripts that bundle what runs outside Bun: the dashboard and the OpenClaw plugin. */
import { dirname } from "node:path";

/**
 * Returns what the script prints. It runs in its own process, since a macro may not call the bundler, and a server
 * should not keep the bundler's memory.
 */
export async function runBundler(script: string, what: string): Promise<string> {
  const builder = Bun.spawn([process.execPath, script], { cwd: dirname(script), stderr: "pipe" });
  const [built, errors] = await Promise.all([builder.stdout.text(), builder.stderr.text()]);
  if ((await builder.exited) !== 0) throw new Error(`Cannot bundle ${what}: ${errors}`);
  return built;
}
