/** One request to a core, an edge or the chat bridge. */
import { type Role, TOKENS } from "../machine.ts";

export interface Call {
  /** The method and the path, such as `GET /api/v1/findings/{id}`. */
  route: string;
  role?: Role;
  id?: string;
  query?: Record<string, string | number>;
  headers?: Record<string, string>;
  /** A string is sent as it is, and anything else as JSON. */
  body?: unknown;
}

export interface Reply {
  status: number;
  headers: Headers;
  text: string;
  /** Undefined when the reply is not JSON. */
  json: unknown;
}

export async function send(base: string, { route, role, id = "", query = {}, headers, body }: Call): Promise<Reply> {
  const [method, path = ""] = route.split(" ");
  const url = new URL(path.replace("{id}", encodeURIComponent(id)), base);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
  const response = await fetch(url, {
    method,
    headers: {
      ...(role && { authorization: `Bearer ${TOKENS[role]}` }),
      ...(body !== undefined && { "content-type": "application/json" }),
      ...headers,
    },
    body: typeof body === "string" ? body : JSON.stringify(body),
    // A server may close a connection whose body it refused unread, just as the next request takes it.
    keepalive: false,
  });
  const text = await response.text();
  const isJson = response.headers.get("content-type")?.includes("json");
  return { status: response.status, headers: response.headers, text, json: isJson ? JSON.parse(text) : undefined };
}

/** The JSON of a request that must succeed. */
export async function fetchJson(base: string, call: Call): Promise<unknown> {
  const { status, text, json } = await send(base, call);
  if (status !== 200) throw new Error(`Cannot ${call.route}: it answered ${status}: ${text}`);
  return json;
}
