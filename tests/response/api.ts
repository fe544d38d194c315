import { openStore } from "../../db/mod.ts";
import { loadConfig } from "../../src/base/settings/mod.ts";
import { startServer } from "../../src/interfaces/http/local/mod.ts";
import type { Machine } from "../e2e/harness.ts";
import { configure, TOKENS } from "../interfaces/http/local/serving.ts";

/** The core's API on loopback, serving the machine's store from this process. */
export async function startApi(machine: Machine) {
  const config = loadConfig({ dataDir: configure(machine).data }, { HOME: machine.root });
  const store = openStore(config.dbPath);
  const server = await startServer(store, config, { host: "127.0.0.1", port: 0, warn: console.warn });

  async function request<Body>(path: string, token: string, init: RequestInit = {}): Promise<Body> {
    const headers = { authorization: `Bearer ${token}` };
    return (await (await fetch(`${server.url}/api/v1/${path}`, { ...init, headers })).json()) as Body;
  }
  return {
    store,
    post: <Body>(path: string, body: object) =>
      request<Body>(path, TOKENS.operator, { method: "POST", body: JSON.stringify(body) }),
    /** The IDs on every page of a listing. `path` must have a query already. */
    async allPages(path: string): Promise<string[]> {
      const ids: string[] = [];
      for (let query: string | null = path; query; ) {
        const page = await request<{ items: { id: string }[]; next_cursor: string | null }>(query, TOKENS.read);
        ids.push(...page.items.map(({ id }) => id));
        query = page.next_cursor && `${path}&cursor=${page.next_cursor}`;
      }
      return ids;
    },
    async [Symbol.asyncDispose]() {
      await server.stop();
      store[Symbol.dispose]();
    },
  };
}
