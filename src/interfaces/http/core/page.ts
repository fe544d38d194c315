import { bundlePage } from "../../dashboard/bundle/mod.ts";
import { type PageBundle, pageRoutes } from "../../dashboard/mod.ts";
import type { OpenRoute } from "../mod.ts";

let bundle: Promise<PageBundle> | undefined;

async function load(): Promise<PageBundle> {
  return Bun.isStandaloneExecutable ? (await import("./embedded-page.ts")).EMBEDDED_PAGE : bundlePage();
}

/** From source, the page is built when it is first asked for. */
export function corePageRoutes(): OpenRoute[] {
  const once = (): Promise<PageBundle> => {
    bundle ??= load().catch((error) => {
      bundle = undefined;
      throw error;
    });
    return bundle;
  };
  return pageRoutes(once, { gzip: (text) => Bun.gzipSync(text) });
}
