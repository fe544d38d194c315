/** A server on loopback that stands in for a collector or a webhook. */

type Responder = () => Response | Promise<Response>;

export function hec(status: number, code: number, headers?: Record<string, string>): Responder {
  return () => Response.json({ text: "Words", code }, { status, headers });
}

export class Receiver implements Disposable {
  readonly requests: { path: string; query: string; headers: Headers; body: string }[] = [];
  /** Each of these answers one request, in order. After them, the default responder answers. */
  readonly queuedResponders: Responder[] = [];
  defaultResponder = hec(200, 0);
  readonly #server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: async (request) => {
      const { pathname: path, search: query } = new URL(request.url);
      this.requests.push({ path, query, headers: request.headers, body: await request.text() });
      return (this.queuedResponders.shift() ?? this.defaultResponder)();
    },
  });
  readonly origin = this.#server.url.origin;

  bodies<Body>(): Body[] {
    return this.requests.map(({ body }) => JSON.parse(body));
  }

  [Symbol.dispose](): void {
    this.#server.stop(true);
  }
}
