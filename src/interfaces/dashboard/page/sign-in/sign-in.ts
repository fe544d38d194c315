/** Signing in and out: with a one-time link and a cookie on a core, and with tokens on the edge. */

import { messageOf } from "../../../../base/errors.ts";
import type { Identity } from "../../../../contracts/identity.ts";
import { connection, fetchJson, type RequestError, refreshAll } from "../data/api.ts";
import { readStorage, writeStorage } from "../data/browser-storage.ts";
import { type Session, session } from "../data/session.ts";
import { signal } from "../data/signal.ts";
import { navigate } from "../data/url.ts";
import { clearResourceCache } from "../data/use-resource.ts";

export const TOKEN_ROLES = ["read", "intelligence", "operator"] as const;
const SIGN_IN_HASH = /^#sign-in=(.*)/;
const RETRY_MS = 3000;

export const signInState = signal<{
  state: "checking" | "unreachable" | "signed_out" | "signed_in";
  errorMessage?: string;
}>({
  state: "checking",
});

function applyIdentity(
  { server, workspace = "", actor, roles }: Identity,
  tokens: Session["tokens"],
  errorMessage?: string,
): void {
  session.set({ server, workspace, actor, roles, tokens });
  connection.set({ state: "up", lastGood: connection.get().lastGood });
  signInState.set({ state: roles.includes("read") ? "signed_in" : "signed_out", errorMessage });
  refreshAll();
}

/** The identity of each token, or undefined for a token that the server does not recognise. */
function identifyTokens(tokens: string[]): Promise<(Identity | undefined)[]> {
  const ignoreUnknownToken = (error: RequestError): undefined => {
    if (error.isOutage) throw error;
  };
  return Promise.all(
    tokens.map((token) =>
      /^[!-~]+$/.test(token) ? fetchJson<Identity>("/whoami", { token }).catch(ignoreUnknownToken) : undefined,
    ),
  );
}

function storeTokens(tokens: Session["tokens"]): void {
  for (const role of TOKEN_ROLES) writeStorage("sessionStorage", role, tokens[role]);
}

/** Adds tokens to the session. Throws, and stores none of them, if one is unknown or is for another role. */
export async function enterTokens(typed: Session["tokens"]): Promise<void> {
  const given = TOKEN_ROLES.flatMap((role) => {
    // The server's setting has the form `label:token`, and people paste all of it.
    const token = typed[role]?.replace(/^[^:]*:/, "").trim() || session.get().tokens[role];
    return token ? [[role, token] as const] : [];
  });
  const tokens = given.map(([, token]) => token);
  const identities = await identifyTokens(tokens);
  for (const [index, [role]] of given.entries()) {
    const actualRole = identities[index]?.roles[0];
    if (!actualRole) throw new Error(`The server does not recognise this ${role} token`);
    if (actualRole !== role) throw new Error(`You entered the ${actualRole} token in the ${role} token field`);
  }
  signInWithTokens(tokens, identities);
}

function signInWithTokens(tokens: string[], identities: (Identity | undefined)[]): void {
  const known = identities.flatMap(
    (identity, index) => identity?.roles.map((role) => [role, tokens[index]] as const) ?? [],
  );
  const byRole = Object.fromEntries(known);
  storeTokens(byRole);
  applyIdentity({ ...identities.findLast(Boolean), server: "edge", roles: known.map(([role]) => role) }, byRole);
}

async function restoreSession(errorMessage?: string): Promise<void> {
  try {
    const tokens = TOKEN_ROLES.flatMap((role) => readStorage("sessionStorage", role) ?? []);
    const identity = await fetchJson<Identity>("/whoami");
    if (identity.server === "edge") signInWithTokens(tokens, await identifyTokens(tokens));
    else applyIdentity(identity, {}, errorMessage);
  } catch (error) {
    signInState.set({ state: "unreachable", errorMessage: messageOf(error) });
    setTimeout(restoreSession, RETRY_MS);
  }
}

async function signInFromLink(): Promise<void> {
  const secret = SIGN_IN_HASH.exec(location.hash)?.[1];
  if (secret === undefined) return restoreSession();
  navigate(location.pathname + location.search, { replace: true });
  const errorMessage = await fetchJson("/sign-in", { method: "POST", body: { secret } }).then(
    () => undefined,
    (error: RequestError) => error.message,
  );
  return restoreSession(errorMessage);
}

export function startSession(): void {
  // Pasting a sign-in link into an open tab changes only the hash, and does not reload the page.
  addEventListener("hashchange", () => SIGN_IN_HASH.test(location.hash) && signInFromLink());
  // The user may have signed in from another tab.
  addEventListener("focus", () => {
    const isSignedOut = signInState.get().state === "signed_out" || connection.get().state === "signed_out";
    if (isSignedOut && session.get().server === "core") restoreSession(signInState.get().errorMessage);
  });
  // A browser may prerender a page that is never opened, which must not use up the one-time link.
  if ("prerendering" in document && document.prerendering)
    document.addEventListener("prerenderingchange", signInFromLink);
  else signInFromLink();
}

export async function signOut(): Promise<void> {
  const { server } = session.get();
  if (server === "core") await fetchJson("/sign-out", { method: "POST", body: {} });
  storeTokens({});
  clearResourceCache();
  applyIdentity({ server, roles: [] }, {});
}
