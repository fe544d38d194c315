/** Bundles the page. */
import { join } from "node:path";
import { runBundler } from "../../../base/bundle/mod.ts";
import type { PageBundle } from "../mod.ts";

/** The page's script and styles. It is also a macro, which is how they get into the binary and the worker. */
export async function bundlePage(): Promise<PageBundle> {
  return JSON.parse(await runBundler(join(import.meta.dir, "build-page.ts"), "the dashboard"));
}
