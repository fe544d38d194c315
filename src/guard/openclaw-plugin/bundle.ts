import { join } from "node:path";
import { runBundler } from "../../base/bundle/mod.ts";

/** The plugin as one module. It is also a macro, which is how the plugin gets into the binary. */
export async function bundlePlugin(): Promise<string> {
  return await runBundler(join(import.meta.dir, "build-plugin.ts"), "the plugin");
}
