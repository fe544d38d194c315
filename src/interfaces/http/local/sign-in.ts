/** Dashboard sign-in: exchanges a one-time link for a cookie, and decides when to trust that cookie. */

import { isLoopback } from "../../../base/http/mod.ts";
import { ProblemError } from "../../../base/mod.ts";
import type { Visitor } from "../../../contracts/mod.ts";
import { jsonResponse, type OpenRoute, readJson } from "../mod.ts";
import { SIGN_IN_TTL_SECONDS, type SignInTokens } from "./sign-in-tokens.ts";

interface SignInOptions {
  signInTokens: SignInTokens;
  allowedHosts: string[];
  /** The port that the server listens on. Cookies ignore ports, so two servers on one machine need different names. */
  port(): number | undefined;
}

export interface SignIn {
  routes: OpenRoute[];
  visitor(request: Request): Visitor | undefined;
}

export function createSignIn({ signInTokens, allowedHosts, port }: SignInOptions): SignIn {
  const cookieName = (): string => `secops_${port()}`;
  // A proxy with TLS may put our own address in `Host`.
  const proxyOrigins = allowedHosts.filter((host) => !isLoopback(host)).map((host) => `https://${host.toLowerCase()}`);

  /** `SameSite` is not enough: a page on another port of this machine is the same site. */
  function checkOrigin({ method, headers }: Request): void {
    const origin = headers.get("origin");
    const host = headers.get("host")?.toLowerCase();
    if (origin === null ? method === "GET" : [`http://${host}`, `https://${host}`, ...proxyOrigins].includes(origin))
      return;
    const message = "Only the dashboard's own page may do this. Behind a proxy, add its name to SECOPS_ALLOWED_HOSTS";
    throw new ProblemError("wrong_token", `Origin: ${message}`, [{ path: "Origin", message }]);
  }

  function readCookie({ headers }: Request): string | null {
    return new Bun.CookieMap(headers.get("cookie") ?? "").get(cookieName());
  }

  /** Revokes the request's cookie and sets a new one. An empty `secret` signs the user out. */
  function replaceCookie(request: Request, secret: string): Response {
    const earlier = readCookie(request);
    if (earlier) signInTokens.consume("cookie", earlier);
    const cookie = new Bun.Cookie(cookieName(), secret, {
      path: "/",
      httpOnly: true,
      sameSite: "strict",
      secure: request.headers.get("origin")?.startsWith("https:"),
      maxAge: secret ? SIGN_IN_TTL_SECONDS.cookie : 0,
    });
    return jsonResponse({ signed_in: secret !== "" }, { "set-cookie": cookie.serialize() });
  }

  async function signIn(request: Request): Promise<Response> {
    checkOrigin(request);
    const secret = ((await readJson(request)) as { secret?: unknown } | null)?.secret;
    const actor = typeof secret === "string" && signInTokens.consume("link", secret);
    if (!actor) throw new ProblemError("unauthenticated", "This link has been used already, or has expired");
    return replaceCookie(request, signInTokens.issue("cookie", actor));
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
      const secret = readCookie(request);
      const actor = secret && signInTokens.findActor("cookie", secret);
      if (!actor) return undefined;
      checkOrigin(request);
      return { actor, roles: ["read", "intelligence", "operator"] };
    },
  };
}
