/** Finds out who is looking: by the link or the cookie on a core, by the tokens entered on the edge. */
import type { Identity } from "../../../../contracts/identity.ts";
import { navigate } from "../data/location.ts";
import { connection, exchange, type RequestError, writes } from "../data/request.ts";
import { forgetResources } from "../data/resource.ts";
import { type Session, session } from "../data/session.ts";
import { signal } from "../data/signal.ts";
import { recall, remember } from "./storage.ts";

export const TOKEN_ROLES = ["read", "intelligence", "operator"] as const;
const LINK = /^#sign-in=(.*)/;
const RETRY_MS = 3000;

export const entrance = signal<{ state: "asking" | "unreachable" | "out" | "in"; refusal?: string }>({
  state: "asking",
});

function enter({ server, workspace = "", actor, roles }: Identity, tokens: Session["tokens"], refusal?: string): void {
  session.set({ server, workspace, actor, roles, tokens });
  connection.set({ state: "up", lastGood: connection.get().lastGood });
  entrance.set({ state: roles.includes("read") ? "in" : "out", refusal });
  writes.set(writes.get() + 1);
}

/** What each of the tokens proves, or undefined for one that the server does not know. */
function identify(tokens: string[]): Promise<(Identity | undefined)[]> {
  const unknown = (error: RequestError): undefined => {
    if (error.isOutage) throw error;
  };
  return Promise.all(
    tokens.map((token) =>
      /^[!-~]+$/.test(token) ? exchange<Identity>("/whoami", { token }).catch(unknown) : undefined,
    ),
  );
}

function keepTokens(tokens: Session["tokens"]): void {
  for (const role of TOKEN_ROLES) remember("sessionStorage", role, tokens[role]);
}

/** Adds to the tokens in use. Throws, and keeps none, if one is not what it was entered as. */
export async function enterTokens(typed: Session["tokens"]): Promise<void> {
  const given = TOKEN_ROLES.flatMap((role) => {
    // A setting holds `label:token`, and people paste it whole.
    const token = typed[role]?.replace(/^[^:]*:/, "").trim() || session.get().tokens[role];
    return token ? [[role, token] as const] : [];
  });
  const tokens = given.map(([, token]) => token);
  const proofs = await identify(tokens);
  for (const [index, [role]] of given.entries()) {
    const proven = proofs[index]?.roles[0];
    if (!proven) throw new Error(`The server does not know this ${role} token`);
    if (proven !== role) throw new Error(`What was entered as the ${role} token is the ${proven} token`);
  }
  admit(tokens, proofs);
}

function admit(tokens: string[], proofs: (Identity | undefined)[]): void {
  const known = proofs.flatMap((proof, index) => proof?.roles.map((role) => [role, tokens[index]] as const) ?? []);
  const byRole = Object.fromEntries(known);
  keepTokens(byRole);
  enter({ ...proofs.findLast(Boolean), server: "edge", roles: known.map(([role]) => role) }, byRole);
}

async function resume(refusal?: string): Promise<void> {
  try {
    const tokens = TOKEN_ROLES.flatMap((role) => recall("sessionStorage", role) ?? []);
    const identity = await exchange<Identity>("/whoami");
    if (identity.server === "edge") admit(tokens, await identify(tokens));
    else enter(identity, {}, refusal);
  } catch (error) {
    entrance.set({ state: "unreachable", refusal: (error as Error).message });
    setTimeout(resume, RETRY_MS);
  }
}

async function followLink(): Promise<void> {
  const secret = LINK.exec(location.hash)?.[1];
  if (secret === undefined) return resume();
  navigate(location.pathname + location.search, { replace: true });
  const refusal = await exchange("/sign-in", { method: "POST", body: { secret } }).then(
    () => undefined,
    (error: RequestError) => error.message,
  );
  return resume(refusal);
}

export function startSession(): void {
  // A link that is pasted into an open tab loads nothing.
  addEventListener("hashchange", () => LINK.test(location.hash) && followLink());
  // A cookie may have come from another tab.
  addEventListener("focus", () => {
    const isOut = entrance.get().state === "out" || connection.get().state === "signed_out";
    if (isOut && session.get().server === "core") resume(entrance.get().refusal);
  });
  // A browser may run a page that it only guesses will be opened.
  if ("prerendering" in document && document.prerendering) document.addEventListener("prerenderingchange", followLink);
  else followLink();
}

export async function signOut(): Promise<void> {
  const { server } = session.get();
  if (server === "core") await exchange("/sign-out", { method: "POST", body: {} });
  keepTokens({});
  forgetResources();
  enter({ server, roles: [] }, {});
}
