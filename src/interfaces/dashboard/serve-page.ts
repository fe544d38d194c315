import { ProblemError } from "../../base/mod.ts";
import type { OpenRoute } from "../http/mod.ts";
import { renderHtml } from "./html.ts";
import { SECTIONS } from "./sections.ts";
import { SECURITY_HEADERS } from "./security-headers.ts";

const STATIC_FILES = [
  { part: "script", extension: "js", type: "text/javascript" },
  { part: "styles", extension: "css", type: "text/css" },
] as const;

export interface PageBundle {
  script: string;
  styles: string;
  /** A hash of the script and the styles. It is part of their URLs, so they can be cached indefinitely. */
  hash: string;
}

interface PageOptions {
  /** Omit this where the platform compresses responses itself, as Cloudflare does. */
  gzip?(text: string): Uint8Array<ArrayBuffer>;
}

/**
 * Routes for the HTML at every section's URLs, and for the script and the styles. None of them contains data, so none
 * needs a sign-in.
 */
export function pageRoutes(load: () => PageBundle | Promise<PageBundle>, { gzip }: PageOptions = {}): OpenRoute[] {
  const compressed = new Map<string, Uint8Array<ArrayBuffer>>();

  async function serveHtml(): Promise<Response> {
    const { hash } = await load();
    return new Response(renderHtml({ script: staticPath(hash, "js"), styles: staticPath(hash, "css") }), {
      headers: { ...SECURITY_HEADERS, "content-type": "text/html; charset=utf-8", "cache-control": "no-cache" },
    });
  }

  async function serveStaticFile(request: Request): Promise<Response> {
    const bundle = await load();
    const path = new URL(request.url).pathname;
    const found = STATIC_FILES.find(({ extension }) => staticPath(bundle.hash, extension) === path);
    if (!found) throw new ProblemError("not_found", "This version of the dashboard has no such file. Reload the page");
    const text = bundle[found.part];
    const headers = {
      ...SECURITY_HEADERS,
      "content-type": `${found.type}; charset=utf-8`,
      "cache-control": "public, max-age=31536000, immutable",
      vary: "accept-encoding",
    };
    if (!gzip || !acceptsGzip(request)) return new Response(text, { headers });
    const bytes = compressed.get(path) ?? gzip(text);
    compressed.set(path, bytes);
    return new Response(bytes, { headers: { ...headers, "content-encoding": "gzip" } });
  }

  const paths = ["/", ...SECTIONS.flatMap(({ path }) => [path, `${path}/*`])];
  return [
    ...paths.map((path): OpenRoute => ({ method: "GET", path, handle: serveHtml })),
    { method: "GET", path: "/static/*", handle: serveStaticFile },
  ];
}

function staticPath(hash: string, extension: string): string {
  return `/static/page-${hash}.${extension}`;
}

function acceptsGzip({ headers }: Request): boolean {
  return /\bgzip\b(?!\s*;\s*q=0(?![.\d]*[1-9]))/i.test(headers.get("accept-encoding") ?? "");
}
