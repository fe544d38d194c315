import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** A request as it crossed the wire. */
export interface ProxiedRequest {
  method: string;
  path: string;
  headers: Record<string, string>;
  body: string;
}

export interface ProxiedResponse {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** With `half`, the connection breaks in the middle of the body. With no response, it breaks before the first byte. */
export type Relay = (request: ProxiedRequest) => Promise<(ProxiedResponse & { half?: boolean }) | undefined>;

const HOP_HEADERS = ["host", "connection", "keep-alive", "content-length", "content-encoding", "transfer-encoding"];

function endToEnd(headers: Iterable<[string, string]>): Record<string, string> {
  return Object.fromEntries([...headers].filter(([name]) => !HOP_HEADERS.includes(name)));
}

/** Undefined when the server is not there, or dies meanwhile. */
export async function forward(
  origin: string,
  { method, path, headers, body }: ProxiedRequest,
): Promise<ProxiedResponse | undefined> {
  try {
    const init = { method, headers: endToEnd(Object.entries(headers)), body: body || undefined, keepalive: false };
    const response = await fetch(origin + path, init);
    return { status: response.status, headers: endToEnd(response.headers), body: await response.text() };
  } catch {
    return undefined;
  }
}

function reply(response: ServerResponse, proxied: Awaited<ReturnType<Relay>>): void {
  if (!proxied) {
    response.destroy();
    return;
  }
  const bytes = Buffer.from(proxied.body);
  response.writeHead(proxied.status, { ...proxied.headers, "content-length": bytes.length, connection: "close" });
  if (proxied.half) response.write(bytes.subarray(0, bytes.length >> 1), () => response.destroy());
  else response.end(bytes);
}

/** A loopback proxy that keeps every request. */
export async function startProxy(relay: Relay): Promise<{ url: string; requests: ProxiedRequest[] } & Disposable> {
  const requests: ProxiedRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return;
    const { method = "", url: path = "" } = incoming;
    const request = { method, path, headers: incoming.headers as Record<string, string>, body };
    requests.push(request);
    reply(response, await relay(request));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    [Symbol.dispose]() {
      server.closeAllConnections();
      server.close();
    },
  };
}
