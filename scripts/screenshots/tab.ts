import type { Browser, Page, Request } from "playwright-core";
import { DISPLAYS, type Display } from "./chromium.ts";
import type { Core } from "./core.ts";

const TIMEOUT_MS = 30_000;
const REPORT_VIOLATIONS = `addEventListener("securitypolicyviolation", (event) =>
  console.error("CSP violation: " + event.violatedDirective + " " + event.blockedURI))`;
const TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))";

/** One tab, in a profile of its own. */
export interface Tab extends AsyncDisposable {
  page: Page;
  /** Console errors, uncaught errors, CSP violations, dialogs and requests to another origin, so far. */
  problems: string[];
  /** Loads a path, and waits until the page is idle. */
  go(path: string): Promise<void>;
  /** Waits until something is shown, nothing is loading and no request is under way. */
  waitUntilIdle(): Promise<void>;
}

/** Signs in to a core with its one-time link. Pass any other server, such as the edge, as `{ url }`. */
export async function openTab(
  browser: Browser,
  site: Core | { url: string },
  display: Display = "light",
): Promise<Tab> {
  const context = await browser.newContext({ ...DISPLAYS[display], baseURL: site.url, reducedMotion: "reduce" });
  context.setDefaultTimeout(TIMEOUT_MS);
  await context.addInitScript(REPORT_VIOLATIONS);
  const page = await context.newPage();
  const problems: string[] = [];
  const inFlight = new Set<Request>();
  let requests = 0;
  page.on("console", (message) => {
    if (message.type() === "error") problems.push(`${message.text()} (${message.location().url})`);
  });
  page.on("pageerror", (error) => problems.push(`Uncaught: ${error.message}`));
  page.on("dialog", (dialog) => {
    problems.push(`Dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  page.on("request", (request) => {
    if (request.isNavigationRequest()) inFlight.clear();
    inFlight.add(request);
    requests++;
    if (new URL(request.url()).origin !== new URL(site.url).origin) problems.push(`Request to ${request.url()}`);
  });
  page.on("requestfinished", (request) => inFlight.delete(request));
  page.on("requestfailed", (request) => inFlight.delete(request));

  async function waitUntilIdle(): Promise<void> {
    await page.waitForSelector("h1", { state: "attached" }).catch(async (cause) => {
      const text = [await page.textContent("body"), ...problems].join("\n");
      throw new Error(`Cannot find a heading at ${page.url()}: ${text}`, { cause });
    });
    const deadline = Date.now() + TIMEOUT_MS;
    while (Date.now() < deadline) {
      const before = inFlight.size === 0 ? requests : -1;
      // Rendering a response may start more requests.
      await page.evaluate(TWO_FRAMES);
      if ((await page.locator('[aria-busy="true"]').count()) === 0 && requests === before) return;
    }
    throw new Error(`Timed out waiting for ${page.url()} to finish loading`);
  }
  async function go(path: string): Promise<void> {
    const response = await page.goto(path);
    if (response && !response.ok()) throw new Error(`Cannot load ${path}: ${await response.text()}`);
    await waitUntilIdle();
  }

  if ("server" in site) await go(await site.server.signInLink());
  return { page, problems, go, waitUntilIdle, [Symbol.asyncDispose]: () => context.close() };
}
