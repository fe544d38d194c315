import { bundlePage } from "../../dashboard/bundle/mod.ts";
import { type PageBundle, pageRoutes } from "../../dashboard/mod.ts";
import type { OpenRoute } from "../mod.ts";

let bundle: Promise<PageBundle> | undefined;

async function load(): Promise<PageBundle> {
  return Bun.isStandaloneExecutable ? (await import("./embedded-page.ts")).EMBEDDED_PAGE : bundlePage();
}

/** The dashboard's routes. When running from source, the page is built on the first request for it. */
export function corePageRoutes(): OpenRoute[] {
  const loadOnce = (): Promise<PageBundle> => {
    bundle ??= load().catch((error) => {
      bundle = undefined;
      throw error;
    });
    return bundle;
  };
  return pageRoutes(loadOnce, { gzip: (text) => Bun.gzipSync(text) });
}
