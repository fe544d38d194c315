/** The routes that take no token: health, the dashboard, signing in, and the chat bridge's webhook. */
import { createHmac } from "node:crypto";
import type { Facts, Lines } from "../facts.ts";
import type { Journey } from "../journey/journey.ts";
import { shapeOf, textAt, textsAt } from "../shape.ts";
import { outcomeOf } from "./probe.ts";
import { type Call, type Reply, send } from "./send.ts";

const PAGES = ["", "findings", "findings/OCF-0", "objects", "assets", "work", "research", "automation", "system"];

function replyLines(reply: Reply): Lines {
  const type = reply.headers.get("content-type")?.split(";")[0] ?? "untyped";
  return { answer: [...outcomeOf(reply), type], ...(reply.json !== undefined && shapeOf(reply.json)) };
}

function recorder(facts: Facts, server: { name: string; url: string }): (call: Call, when?: string) => Promise<Reply> {
  return async (call, when) => {
    const reply = await send(server.url, call);
    facts.add(`${server.name} ${call.route}${when ? ` (${when})` : ""}`, replyLines(reply));
    return reply;
  };
}

export async function observeOpenRoutes(facts: Facts, server: { name: string; url: string }): Promise<void> {
  const record = recorder(facts, server);
  await record({ route: "GET /healthz" });
  await record({ route: "GET /api/v1/whoami" });
  await record({ route: "GET /api/v1/whoami", role: "read" }, "with a token");
  await record({ route: "GET /api/v1/whoami", headers: { authorization: "Bearer unknown" } }, "unknown token");
  await record({ route: "GET /api/v1/no-such-route", role: "read" });
  await record({ route: "DELETE /api/v1/findings", role: "operator" });
  await record({ route: "GET /api/v1/findings", role: "read", query: { limit: 0 } }, "a problem document");
  for (const page of PAGES) await record({ route: `GET /${page}` });
  const { status } = await send(server.url, { route: "GET /api/v1/openapi.json" });
  facts.add(`${server.name} GET /api/v1/openapi.json`, { answer: [status] });

  const entities = [{ id: "pkg:npm:example-replay", type: "package" }];
  const body = {
    schema_version: "svc.ontology.v1",
    workspace: "default",
    source: "example",
    entities,
    relationships: [],
  };
  const sync: Call = {
    route: "POST /api/v1/ontology/sync",
    role: "bridge",
    headers: { "idempotency-key": "twice" },
    body,
  };
  await send(server.url, sync);
  const replayed = (await send(server.url, sync)).headers.get("idempotent-replayed");
  facts.add(`${server.name} ${sync.route} (sent twice)`, { "Idempotent-Replayed": [replayed] });
}

export async function observeSignIn(facts: Facts, journey: Journey, url: string): Promise<void> {
  const record = recorder(facts, { name: "core", url });
  journey.variables.port = new URL(url).port;
  const link = textAt(await journey.run("serve --link --port $port"), "sign_in_link");
  const body = { secret: new URL(link).hash.split("=").at(-1) };
  const route = "POST /api/v1/sign-in";
  const origin = url;
  await record({ route, body, headers: { origin: "https://other.example.com" } }, "from another site");
  const signedIn = await record({ route, body, headers: { origin } });
  await record({ route, body, headers: { origin } }, "a used link");
  const headers = { origin, cookie: signedIn.headers.get("set-cookie")?.split(";")[0] ?? "" };
  const { json } = await record({ route: "GET /api/v1/whoami", headers }, "signed in");
  facts.add("core GET /api/v1/whoami (signed in)", { roles: textsAt(json, "roles.*") });
  await record({ route: "POST /api/v1/sign-out", headers });
  await record({ route: "GET /api/v1/health", headers }, "signed out");
}

export async function observeChat(facts: Facts, journey: Journey): Promise<void> {
  const [base, key, sender] = ["https://soc.example.com", "example-chat-auth-token", "whatsapp:+15555550100"];
  const env = { SECOPS_BRIDGE_PUBLIC_URL: base, SECOPS_CHAT_AUTH_TOKEN: key, SECOPS_CHAT_ALLOWED_SENDERS: sender };
  await using bridge = await journey.start("bridge --host 127.0.0.1 --port 0", { env });
  const record = recorder(facts, { name: "bridge", url: textAt(bridge.json, "url") });
  function message(from: string, signingKey: string): Call {
    const fields = { Body: "check exfil", From: from, MessageSid: "SM1" };
    const signed = `${base}/webhook/whatsapp${Object.entries(fields).flat().join("")}`;
    const headers = {
      "content-type": "application/x-www-form-urlencoded",
      "x-twilio-signature": createHmac("sha1", signingKey).update(signed).digest("base64"),
    };
    return { route: "POST /webhook/whatsapp", headers, body: new URLSearchParams(fields).toString() };
  }
  const { text } = await record(message(sender, key));
  facts.add("bridge POST /webhook/whatsapp", { elements: text.match(/<\w+>/g) ?? [] });
  await record(message(sender, "another key"), "a bad signature");
  await record(message("whatsapp:+15555550199", key), "an unknown sender");
  await record({ route: "GET /webhook/whatsapp" });
  await record({ route: "GET /healthz" });
}
