/**
 * Component tests in happy-dom. The page's modules read `location` as they load, so import them afterwards:
 *
 *   const dom = useDom();
 *   const { QueuePage } = await import("../../../src/interfaces/dashboard/page/findings/queue/queue-page.tsx");
 *   test("…", async () => {
 *     dom.stubApi({ "/findings": { items: [] } });
 *     const root = await dom.render(h(QueuePage, {}), "/findings");
 *     await dom.waitFor(() => root.textContent.includes("No findings"));
 *   });
 */
import { afterAll, afterEach } from "bun:test";
import { type HTMLElement, Window } from "happy-dom";
import { type ComponentChild, render } from "preact";
import { act } from "preact/test-utils";
import { ROLES } from "../../../src/base/http/mod.ts";
import type { Session } from "../../../src/interfaces/dashboard/page/data/session.ts";

const ORIGIN = "http://localhost";
const TIMEOUT_MS = 20_000;
const GLOBAL_OBJECTS = `window document location history localStorage sessionStorage Node Element HTMLElement HTMLInputElement
  HTMLTextAreaElement HTMLSelectElement HTMLDialogElement SVGElement KeyboardEvent MouseEvent ResizeObserver FormData`;
const GLOBAL_FUNCTIONS = `addEventListener removeEventListener dispatchEvent scrollTo matchMedia getComputedStyle
  requestAnimationFrame cancelAnimationFrame`;

/** Shared by all test files, because the page's modules are loaded once and stay bound to it. */
const window = new Window({ url: ORIGIN });

/** A request that the page made. `path` is under `/api/v1`, with its query. */
export interface RecordedRequest {
  method: string;
  path: string;
  body?: unknown;
}

/** JSON, a `Response`, or a function that returns either. Throw to simulate a server that does not respond. */
type StubResponse = object | ((request: RecordedRequest) => unknown);

interface Dom {
  window: Window;
  /** The requests of this test. */
  requests: RecordedRequest[];
  /** Stubs fetch for this test. A key is `/path` for GET or `POST /path`, with no query; any other is a 404. */
  stubApi(routes: Record<string, StubResponse>): void;
  /** Sends this test's requests to a real server instead, with the tokens of the session given to `render`. */
  forward(url: string): void;
  /** Renders at a URL; by default on a core, with every role. */
  render(view: ComponentChild, path?: string, session?: Partial<Session>): Promise<HTMLElement>;
  /** Polls until `check` gives something truthy, and returns that. */
  waitFor<T>(check: () => T): Promise<NonNullable<T>>;
}

/** Call once at the top of a test file. The globals are put back when its tests end. */
export function useDom(): Dom {
  const realFetch = fetch;
  const requests: RecordedRequest[] = [];
  let respond = stub({});
  const restore = setGlobals({
    ...Object.fromEntries(GLOBAL_OBJECTS.split(/\s+/).map((name) => [name, Reflect.get(window, name)])),
    ...Object.fromEntries(GLOBAL_FUNCTIONS.split(/\s+/).map((name) => [name, Reflect.get(window, name).bind(window)])),
    fetch(url: string, init: RequestInit = {}) {
      const body = typeof init.body === "string" ? JSON.parse(init.body) : undefined;
      const request = { method: init.method ?? "GET", path: url.replace(/^\/api\/v1/, ""), body };
      requests.push(request);
      return respond(request, url, init);
    },
  });
  const root = window.document.body.appendChild(window.document.createElement("main"));
  const draw = (view: ComponentChild): Promise<void> => act(() => render(view, root as never));

  afterEach(async () => {
    await draw(null);
    (await import("../../../src/interfaces/dashboard/page/data/use-resource.ts")).clearResourceCache();
    (await import("../../../src/interfaces/dashboard/page/data/api.ts")).connection.set({ state: "up" });
    requests.length = 0;
    respond = stub({});
  });
  afterAll(() => {
    root.remove();
    restore();
  });

  return {
    window,
    requests,
    stubApi(routes) {
      respond = stub(routes);
    },
    forward(server) {
      respond = (_request, url, init) => realFetch(new URL(url, server), init);
    },
    async render(view, path = "/", given = {}) {
      const { session } = await import("../../../src/interfaces/dashboard/page/data/session.ts");
      const { navigate } = await import("../../../src/interfaces/dashboard/page/data/url.ts");
      await draw(null);
      session.set({ server: "core", workspace: "default", roles: [...ROLES], tokens: {}, ...given });
      navigate(path);
      await draw(view);
      return root;
    },
    async waitFor(check) {
      for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await act(() => Bun.sleep(2))) {
        const found = check();
        if (found) return found;
      }
      throw new Error(`Timed out waiting for ${check}. The page says: ${root.textContent}`);
    },
  };
}

function stub(
  routes: Record<string, StubResponse>,
): (request: RecordedRequest, url: string, init: RequestInit) => Promise<Response> {
  return async (request) => {
    const path = decodeURIComponent(request.path.replace(/\?.*/, ""));
    const route = routes[request.method === "GET" ? path : `${request.method} ${path}`];
    if (route === undefined) return Response.json({ detail: `Nothing is at ${path}` }, { status: 404 });
    const response = await (typeof route === "function" ? route(request) : route);
    return response instanceof Response ? response.clone() : Response.json(response);
  };
}

/** Returns the function that undoes it. */
function setGlobals(values: Record<string, unknown>): () => void {
  const before = Object.keys(values).map((name) => [name, Object.getOwnPropertyDescriptor(globalThis, name)] as const);
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
  }
  return () => {
    for (const [name, descriptor] of before) {
      if (descriptor) Object.defineProperty(globalThis, name, descriptor);
      else Reflect.deleteProperty(globalThis, name);
    }
  };
}
