/**
 * Component tests in happy-dom. The page's modules read `location` as they load, so import them afterwards:
 *
 *   const dom = useDom();
 *   const { Queue } = await import("../../../src/interfaces/dashboard/page/findings/queue.tsx");
 *   test("…", async () => {
 *     dom.answer({ "/findings": { items: [] } });
 *     const root = await dom.show(h(Queue, {}), "/findings");
 *     await dom.until(() => root.textContent.includes("No findings"));
 *   });
 */
import { afterAll, afterEach } from "bun:test";
import { type HTMLElement, Window } from "happy-dom";
import { type ComponentChild, render } from "preact";
import { act } from "preact/test-utils";
import { ROLES } from "../../../src/base/http/mod.ts";
import type { Session } from "../../../src/interfaces/dashboard/page/data/session.ts";

const ORIGIN = "http://localhost";
const PATIENCE_MS = 20_000;
const OBJECTS = `window document location history localStorage sessionStorage Node Element HTMLElement HTMLInputElement
  HTMLTextAreaElement HTMLSelectElement HTMLDialogElement SVGElement KeyboardEvent MouseEvent ResizeObserver FormData`;
const FUNCTIONS = `addEventListener removeEventListener dispatchEvent scrollTo matchMedia getComputedStyle
  requestAnimationFrame cancelAnimationFrame`;

/** One for all files, since the page's modules are loaded once and stay bound to it. */
const window = new Window({ url: ORIGIN });

/** A request that the page made. `path` is under `/api/v1`, with its query. */
export interface Asked {
  method: string;
  path: string;
  body?: unknown;
}

/** JSON, a `Response`, or a function that gives either. One that throws is a server that does not answer. */
type Answer = object | ((asked: Asked) => unknown);

interface Dom {
  window: Window;
  /** The requests of this test. */
  asked: Asked[];
  /** Stubs fetch for this test. A key is `/path` for GET or `POST /path`, with no query; any other is a 404. */
  answer(routes: Record<string, Answer>): void;
  /** Sends this test's requests to a real server instead, with the tokens of the session given to `show`. */
  forward(url: string): void;
  /** Renders at a URL; by default on a core, with every role. */
  show(view: ComponentChild, path?: string, session?: Partial<Session>): Promise<HTMLElement>;
  /** Polls until `check` gives something truthy, and returns that. */
  until<T>(check: () => T): Promise<NonNullable<T>>;
}

/** Call once at the top of a test file. The globals are put back when its tests end. */
export function useDom(): Dom {
  const realFetch = fetch;
  const asked: Asked[] = [];
  let respond = stub({});
  const restore = setGlobals({
    ...Object.fromEntries(OBJECTS.split(/\s+/).map((name) => [name, Reflect.get(window, name)])),
    ...Object.fromEntries(FUNCTIONS.split(/\s+/).map((name) => [name, Reflect.get(window, name).bind(window)])),
    fetch(url: string, init: RequestInit = {}) {
      const body = typeof init.body === "string" ? JSON.parse(init.body) : undefined;
      const request = { method: init.method ?? "GET", path: url.replace(/^\/api\/v1/, ""), body };
      asked.push(request);
      return respond(request, url, init);
    },
  });
  const root = window.document.body.appendChild(window.document.createElement("main"));
  const draw = (view: ComponentChild): Promise<void> => act(() => render(view, root as never));

  afterEach(async () => {
    await draw(null);
    (await import("../../../src/interfaces/dashboard/page/data/resource.ts")).forgetResources();
    (await import("../../../src/interfaces/dashboard/page/data/request.ts")).connection.set({ state: "up" });
    asked.length = 0;
    respond = stub({});
  });
  afterAll(() => {
    root.remove();
    restore();
  });

  return {
    window,
    asked,
    answer(routes) {
      respond = stub(routes);
    },
    forward(server) {
      respond = (_asked, url, init) => realFetch(new URL(url, server), init);
    },
    async show(view, path = "/", given = {}) {
      const { session } = await import("../../../src/interfaces/dashboard/page/data/session.ts");
      const { navigate } = await import("../../../src/interfaces/dashboard/page/data/location.ts");
      await draw(null);
      session.set({ server: "core", workspace: "default", roles: [...ROLES], tokens: {}, ...given });
      navigate(path);
      await draw(view);
      return root;
    },
    async until(check) {
      for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await act(() => Bun.sleep(2))) {
        const found = check();
        if (found) return found;
      }
      throw new Error(`Cannot wait any longer for ${check}. The page says: ${root.textContent}`);
    },
  };
}

function stub(routes: Record<string, Answer>): (asked: Asked, url: string, init: RequestInit) => Promise<Response> {
  return async (asked) => {
    const path = decodeURIComponent(asked.path.replace(/\?.*/, ""));
    const route = routes[asked.method === "GET" ? path : `${asked.method} ${path}`];
    if (route === undefined) return Response.json({ detail: `Nothing is at ${path}` }, { status: 404 });
    const answer = await (typeof route === "function" ? route(asked) : route);
    return answer instanceof Response ? answer.clone() : Response.json(answer);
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
