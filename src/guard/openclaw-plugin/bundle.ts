import { join } from "node:path";
import { runBundler } from "../../base/bundle/mod.ts";

/** Builds the plugin as one module. It also runs as a macro, which is how the plugin is embedded in the binary. */
export async function bundlePlugin(): Promise<string> {
  return await runBundler(join(import.meta.dir, "build-plugin.ts"), "the plugin");
}
