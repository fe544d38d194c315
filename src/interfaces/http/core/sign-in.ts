/** How a link becomes a cookie, and when a cookie is believed. */

import { isLoopback } from "../../../base/http/mod.ts";
import { ProblemError } from "../../../base/mod.ts";
import type { Visitor } from "../../../contracts/mod.ts";
import { jsonResponse, type OpenRoute, readJson } from "../mod.ts";
import { LIFETIME_SECONDS, type Passes } from "./passes.ts";

interface SignInOptions {
  passes: Passes;
  allowedHosts: string[];
  /** The one that is listened on. Cookies know no ports, so two cores on one machine need two names. */
  port(): number | undefined;
}

export interface SignIn {
  routes: OpenRoute[];
  visitor(request: Request): Visitor | undefined;
}

export function createSignIn({ passes, allowedHosts, port }: SignInOptions): SignIn {
  const name = (): string => `secops_${port()}`;
  // A proxy with TLS may put our own address in `Host`.
  const proxied = allowedHosts.filter((host) => !isLoopback(host)).map((host) => `https://${host.toLowerCase()}`);

  /** `SameSite` is not enough: a page on another port of this machine is the same site. */
  function checkOrigin({ method, headers }: Request): void {
    const origin = headers.get("origin");
    const host = headers.get("host")?.toLowerCase();
    if (origin === null ? method === "GET" : [`http://${host}`, `https://${host}`, ...proxied].includes(origin)) return;
    const message = "Only the dashboard's own page may do this. Behind a proxy, add its name to SECOPS_ALLOWED_HOSTS";
    throw new ProblemError("wrong_token", `Origin: ${message}`, [{ path: "Origin", message }]);
  }

  function secretOf({ headers }: Request): string | null {
    return new Bun.CookieMap(headers.get("cookie") ?? "").get(name());
  }

  /** Ends the sign-in that the request came with, and gives it this one. */
  function replaceCookie(request: Request, secret: string): Response {
    const earlier = secretOf(request);
    if (earlier) passes.spend("cookie", earlier);
    const cookie = new Bun.Cookie(name(), secret, {
      path: "/",
      httpOnly: true,
      sameSite: "strict",
      secure: request.headers.get("origin")?.startsWith("https:"),
      maxAge: secret ? LIFETIME_SECONDS.cookie : 0,
    });
    return jsonResponse({ signed_in: secret !== "" }, { "set-cookie": cookie.serialize() });
  }

  async function signIn(request: Request): Promise<Response> {
    checkOrigin(request);
    const secret = ((await readJson(request)) as { secret?: unknown } | null)?.secret;
    const actor = typeof secret === "string" && passes.spend("link", secret);
    if (!actor) throw new ProblemError("unauthenticated", "This link has been used already, or has expired");
    return replaceCookie(request, passes.issue("cookie", actor));
  }

  async function signOut(request: Request): Promise<Response> {
    checkOrigin(request);
    return replaceCookie(request, "");
  }

  return {
    routes: [
      { method: "POST", path: "/api/v1/sign-in", handle: signIn },
      { method: "POST", path: "/api/v1/sign-out", handle: signOut },
    ],
    visitor(request) {
      const secret = secretOf(request);
      const actor = secret && passes.holder("cookie", secret);
      if (!actor) return undefined;
      checkOrigin(request);
      return { actor, roles: ["read", "intelligence", "operator"] };
    },
  };
}
