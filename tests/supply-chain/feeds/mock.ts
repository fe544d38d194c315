import { afterAll } from "bun:test";
import { join } from "node:path";
import { openStore, type Store } from "../../../db/mod.ts";
import { type Config, type Environment, loadConfig } from "../../../src/base/settings/mod.ts";
import { useFolders } from "../../db/scratch.ts";

type MockFile = string | Uint8Array<ArrayBuffer> | object | ((request: Request) => Response | Promise<Response>);

/** A store, and a server on loopback that stands for every registry and feed. */
export interface MockFeeds {
  store: Store;
  url: string;
  /** By decoded path. Anything else is a 404. */
  files: Map<string, MockFile>;
  /** Such as `200 /npm/left-pad`. */
  requests: string[];
  /** Settings in which these collectors are switched on, with this server as their URL. */
  config(collectors: string[], env?: Environment): Config;
}

function respond(file: MockFile | undefined, request: Request): Response | Promise<Response> {
  if (file === undefined) return new Response("Not found", { status: 404 });
  if (typeof file === "function") return file(request);
  const body = typeof file === "string" || file instanceof Uint8Array ? file : JSON.stringify(file);
  const headers = { etag: `"${Bun.hash(body)}"` };
  const same = request.headers.get("if-none-match") === headers.etag;
  return same ? new Response(null, { status: 304, headers }) : new Response(body, { headers });
}

/** Call once at the top of a test file. */
export function useMockFeeds(): () => MockFeeds {
  const closers: (() => unknown)[] = [];
  afterAll(() => {
    for (const close of closers) close();
  });
  const newFolder = useFolders();
  return () => {
    const [dataDir, home] = [newFolder(), newFolder()];
    const store = openStore(join(dataDir, "secops.db"));
    const [files, requests] = [new Map<string, MockFile>(), [] as string[]];
    const server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      async fetch(request) {
        const path = decodeURIComponent(new URL(request.url).pathname);
        const response = await respond(files.get(path), request);
        requests.push(`${response.status} ${path}`);
        return response;
      },
    });
    closers.push(
      () => server.stop(true),
      () => store[Symbol.dispose](),
    );
    const url = `http://127.0.0.1:${server.port}`;
    function config(collectors: string[], env: Environment = {}): Config {
      const urls = collectors.map((name) => [`SECOPS_${name.toUpperCase()}_URL`, `${url}/${name}`]);
      return loadConfig({ dataDir }, { HOME: home, ...Object.fromEntries(urls), ...env });
    }
    return { store, url, files, requests, config };
  };
}

export function daysAgo(days: number): string {
  return new Date(Date.now() - days * 86_400_000).toISOString();
}
