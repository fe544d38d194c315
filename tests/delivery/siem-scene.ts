/** A store with findings, and a server on loopback that stands for a collector or a webhook. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Severity } from "../../src/base/mod.ts";
import { type Config, type Environment, loadConfig } from "../../src/base/settings/mod.ts";
import { Casebook, hit } from "../findings/casebook.ts";

type Answer = () => Response | Promise<Response>;

export function hec(status: number, code: number, headers?: Record<string, string>): Answer {
  return () => Response.json({ text: "Words", code }, { status, headers });
}

export class Receiver implements Disposable {
  readonly requests: { path: string; headers: Headers; body: string }[] = [];
  /** Each is given once, before the usual one. */
  readonly script: Answer[] = [];
  usual = hec(200, 0);
  readonly #server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: async (request) => {
      this.requests.push({ path: new URL(request.url).pathname, headers: request.headers, body: await request.text() });
      return (this.script.shift() ?? this.usual)();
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

export class Scene extends Receiver {
  readonly folder = mkdtempSync(join(tmpdir(), "secops-delivery-"));
  readonly book = new Casebook(this.folder);
  readonly store = this.book.store;
  #hours = 0;

  /** Opens so many findings, and returns the last one's ID. */
  open(count = 1, headline = "Key sent", severity: Severity = "HIGH"): string {
    const event = () => this.book.event(60 * this.#hours++, [hit("secret-sent", severity, { headline })]);
    this.book.record(...Array.from({ length: count }, event));
    return this.book.findings().at(-1)?.id ?? "";
  }

  config(env: Environment): Config {
    return loadConfig({ dataDir: this.folder }, { HOME: this.folder, ...env });
  }

  override [Symbol.dispose](): void {
    super[Symbol.dispose]();
    this.book[Symbol.dispose]();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
