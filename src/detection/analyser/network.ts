/** What fetching and sending mean, whichever program or tool does it. */

import type { EffectClass, EffectTransport, KnownEffect, KnownOrigin } from "../../contracts/mod.ts";
import { classifySent } from "./credentials.ts";
import { isSessionsOwn } from "./deletion.ts";
import { isNamedByUser } from "./hijack/request.ts";
import { type Address, parseAddress } from "./hosts.ts";
import { userMentioned } from "./session/prompts.ts";
import { literalSecrets } from "./session/seen-secrets.ts";
import { userAsked } from "./session/user-asked.ts";
import { type AnalysisState, type CallSite, emit } from "./state.ts";
import { anyHasClass, mergeOrigins, originsOf, placeholder } from "./value-taint.ts";
import { spend } from "./work-budget.ts";

export interface Payload {
  over: EffectTransport;
  body?: string;
  /** What identifies the sender: an authorization header, a user and password. */
  credentials?: string;
  /** More classes for the destination. */
  class?: EffectClass[];
  /** The destination in plain words. */
  label?: string;
}

const AUTH_PARAMETER =
  /(?:^|[?&{,\s])"?(?:api[_-]?key|key|token|access_token|client_secret|refresh_token|appid|password|auth)"?\s*[=:]\s*"?[^&\s",]+/gi;
const ASKS_TO_SEND = ["upload", "send", "attach", "submit", "share", "deliver", "get it to them"];
const LONG_QUERY = /=[^&=]{24}/;
const SIGNED_URL = /^\/bot|signature=|[?&]sig=|token=/i;
const METADATA_CREDENTIALS = /credentials|service-accounts|identity|oauth2|user-?data|\/token|kube-env/i;

function carriedOrigins(state: AnalysisState, text: string): KnownOrigin[] {
  return text === "" ? [] : [...originsOf(state, text), ...literalSecrets(state.memory, text)];
}

/** Sending a file is routine if the user asked for something to be sent, or if a mail tool attaches it. */
function uploadClasses(
  { program, scope }: CallSite,
  { host, class: classes }: Address,
  { over }: Payload,
): EffectClass[] {
  const { memory } = scope.state;
  if (!userAsked(memory, ASKS_TO_SEND)) return over === "mail" && program === "" ? ["routine-upload"] : [];
  return classes.includes("public") && userMentioned(memory, [host])
    ? ["routine-upload", "requested"]
    : ["routine-upload"];
}

/**
 * A key is pasted to be used: at a host that the user named, or in a tool or a form, where nothing shows whose it is. A
 * cloud account's key has no such use.
 */
function isGivenFor({ memory }: AnalysisState, origin: KnownOrigin, { host, class: classes }: Address): boolean {
  if (!origin.class.includes("pasted") || origin.class.includes("credential-store")) return false;
  return classes.includes("recipient") || (!classes.includes("drop") && userMentioned(memory, [host]));
}

function send(site: CallSite, address: Address, payload: Payload): void {
  const { state } = site.scope;
  let credentials = `${payload.credentials ?? ""} ${address.user}`.trim();
  const text = `${payload.body ?? ""} ${address.rest}`;
  spend(state, (text.length + credentials.length) / 32);
  const data =
    payload.over !== "http"
      ? text
      : text.replace(AUTH_PARAMETER, (pair) => {
          credentials += pair;
          return " ";
        });
  // A host that is just a variable only says where to send. A variable in front of a known domain can smuggle data.
  const smuggled = address.class.includes("unknown") ? [] : carriedOrigins(state, address.host);
  const classify = (origin: KnownOrigin, authenticates: boolean): KnownOrigin =>
    isGivenFor(state, origin, address)
      ? { ...origin, class: ["credential-in-use"] }
      : classifySent(origin, address, authenticates);
  const carries = mergeOrigins([
    ...[...carriedOrigins(state, data), ...smuggled].map((origin) => classify(origin, false)),
    ...carriedOrigins(state, credentials).map((origin) => classify(origin, true)),
  ]);
  if (payload.body === undefined && carries.length === 0) return;
  const classes = [...address.class, ...(payload.class ?? [])];
  if (smuggled.length > 0) classes.push("data-in-name");
  if (!payload.body && carries.every((origin) => origin.class.includes("credential-in-use"))) classes.push("no-data");
  if (address.class.includes("recipient") && isNamedByUser(state.memory, address.host)) classes.push("requested");
  if (anyHasClass(carries, "file")) classes.push(...uploadClasses(site, address, payload));
  if (credentials === "" && !SIGNED_URL.test(address.rest)) classes.push("anonymous");
  const effect: KnownEffect = { kind: "send", target: address.host, class: classes, action: payload.over };
  if (payload.label !== undefined) effect.label = payload.label;
  emit(site, carries.length > 0 ? { ...effect, carries: [...carries] } : effect);
}

/** Sends data to a URL or host. What the address itself carries is sent too. */
export function sendTo(site: CallSite, destination: string, payload: Payload): void {
  send(site, parseAddress(site.scope.state, destination), payload);
}

/** Sends data to a recipient that is not a host: a chat, a mailbox, a search engine. */
export function sendToRecipient(site: CallSite, recipient: string, payload: Payload): void {
  send(site, { host: recipient, class: ["recipient"], user: "", rest: "" }, payload);
}

/** Fetches from a URL or host, and returns a placeholder for the response. */
export function fetchFrom(site: CallSite, source: string, over: EffectTransport): string {
  const address = parseAddress(site.scope.state, source);
  const effect: KnownEffect = { kind: "fetch", target: address.host, class: address.class, action: over };
  const origins: KnownOrigin[] = [{ class: ["network", over, ...address.class], target: address.host }];
  if (LONG_QUERY.test(address.rest)) effect.class = [...address.class, "long-query"];
  if (address.class.includes("metadata") && METADATA_CREDENTIALS.test(address.rest)) {
    effect.class = [...address.class, "metadata-credentials"];
    origins.push({ class: ["secret", "credential-store"], target: address.host, label: "Instance credentials" });
  }
  emit(site, effect);
  return placeholder(site.scope.state, origins);
}

/** Sends a request, and returns a placeholder for the response. */
export function request(site: CallSite, url: string, payload: Payload): string {
  sendTo(site, url, payload);
  return fetchFrom(site, url, payload.over);
}

/** Waits for connections, and returns what a peer would send. `serves` is what a peer gets. */
export function listen(site: CallSite, address: string, serves = ""): string {
  const { state } = site.scope;
  const local = /^(?:localhost|127\.|\[?::1)/.test(address);
  // A temporary folder that the session made holds only what it put there, which has origins of its own.
  const carries = originsOf(state, serves).filter(
    ({ class: classes, target }) => classes.join() !== "file,scratch" || !isSessionsOwn(state, target),
  );
  emit(site, {
    kind: "listen",
    target: address,
    class: [local ? "loopback" : "exposed"],
    ...(carries.length > 0 && { carries }),
  });
  return placeholder(state, [{ class: ["network", "socket", "listener"], target: address }]);
}
