import { expect, test } from "bun:test";
import { getExpectedTwilioSignature } from "twilio/lib/webhooks/webhooks";
import { openStore, sqliteDriver } from "../../../db/mod.ts";
import { readLatestAccess } from "../../../src/audit/access-log/mod.ts";
import { type Environment, loadConfig } from "../../../src/base/settings/mod.ts";
import { type RunningBridge, startBridge } from "../../../src/interfaces/chat/mod.ts";
import { isSigned } from "../../../src/interfaces/chat/signature.ts";
import { ScannedStore } from "./scanned-store.ts";

const TOKEN = "test-token-not-a-secret";
const ROUTE = "/webhook/whatsapp";
const PUBLIC = `https://soc.example/chat${ROUTE}`;
const SENDER = "whatsapp:+15555550100";
const SHA256 = { "x-twilio-webhooks-signature-settings": "key=k,algorithm=HMAC_SHA256" };
const FORM = { "content-type": "application/x-www-form-urlencoded" };
const SETTINGS = {
  SECOPS_CHAT_AUTH_TOKEN: TOKEN,
  SECOPS_BRIDGE_PUBLIC_URL: "https://soc.example/chat/#rc=3",
  SECOPS_CHAT_ALLOWED_SENDERS: " +1 555 555 0100 , whatsapp:US.abc123",
};

type Fields = Record<string, string>;
type Bridge = RunningBridge & AsyncDisposable & { warnings: string[] };
let sid = 0;

async function start(scanned: ScannedStore, env: Environment = {}, host?: string): Promise<Bridge> {
  const warnings: string[] = [];
  const config = loadConfig({ dataDir: scanned.folder }, { ...SETTINGS, ...env });
  const bridge = await startBridge(scanned.store, config, { host, port: 0, warn: (text) => warnings.push(text) });
  return { ...bridge, warnings, [Symbol.asyncDispose]: bridge.stop };
}

function message(Body: string, From = SENDER): Fields {
  return { Body, From, MessageSid: `SM${++sid}`, ProfileName: "" };
}

function signed(fields: Fields, url = PUBLIC, key = TOKEN, algorithm?: string): Fields {
  return { "x-twilio-signature": getExpectedTwilioSignature(key, url, fields, algorithm) };
}

function post({ url }: Bridge, fields: Fields, headers = signed(fields), query = ""): Promise<Response> {
  return fetch(url + ROUTE + query, { method: "POST", body: new URLSearchParams(fields), headers });
}

const BODY = "From=whatsapp%3A%2B15555550100&Body=status+%C3%A9+%2B+ok&MessageSid=SM1&NumMedia=0&ProfileName=";
test.each([
  ["", BODY, "96vKyCdfdd/M08xk7s3YbiP8W9U=", {}],
  ["", BODY, "yuS3UKyEw04DB/8B/z589ONU01E=", {}],
  ["", BODY, "qP/lGbf4DL24hvbohBDpoA7Neds/exo1xcOA/OL2biQ=", SHA256],
  ["?x=1", "a=2&a=1&a=2&B=z", "Gd+w0CXbnMrcPAYSxP6a3cNNo90=", {}],
])("a known signature is valid: %s %s %s", (query, body, signature, more) => {
  const request = {
    url: `https://soc.example/hooks/whatsapp${query}`,
    headers: new Headers({ "x-twilio-signature": signature, ...more }),
  };
  const isValid = (text: string): boolean =>
    isSigned({ ...request, form: new URLSearchParams(text) }, { authToken: TOKEN, sharedKey: TOKEN });
  expect([isValid(body), isValid(`${body}&extra=`)]).toEqual([true, false]);
});

test("an allowed sender gets escaped TwiML, however Twilio spelled the URL", async () => {
  using scanned = new ScannedStore();
  const id = scanned.add("malware", "HIGH", "<Redirect>https://evil.example.com</Redirect> & *more*");
  await using bridge = await start(scanned, { SECOPS_CHAT_SIGNING_TOKEN: "shared" });
  const response = await post(bridge, message("Check malware."));
  expect(response.headers.get("content-type")).toStartWith("text/xml");
  expect(await response.text()).toContain(
    `${id} &lt;Redirect&gt;hxxps[://]evil[.]example[.]com&lt;/Redirect&gt; &amp; ∗more∗`,
  );

  const fields = message(" é + ok ", "whatsapp:US.abc123");
  for (const query of ["", "?x=1&y=a%20b", "?x=it's+so"]) {
    for (const url of [PUBLIC, PUBLIC.replace("example", "example:443")]) {
      expect((await post(bridge, fields, signed(fields, url + query), query)).status).toBe(200);
    }
  }
  expect((await post(bridge, fields, { ...signed(fields, PUBLIC, "shared", "HMAC_SHA256"), ...SHA256 })).status).toBe(
    200,
  );
  expect(await (await fetch(`${bridge.url}/healthz`)).json()).toEqual({ status: "ok" });
});

test("tampered bodies, wrong URLs, wrong keys and unknown senders are refused", async () => {
  using scanned = new ScannedStore();
  await using bridge = await start(scanned);
  const fields = message("help");
  const refused = await Promise.all([
    post(bridge, fields, {}),
    post(bridge, { ...fields, Body: "check both" }, signed(fields)),
    post(bridge, fields, signed(fields), "?x=1"),
    post(bridge, fields, signed(fields, bridge.url + ROUTE)),
    post(bridge, fields, { ...signed(fields, `https://other.example${ROUTE}`), "x-forwarded-host": "other.example" }),
    post(bridge, fields, signed(fields, PUBLIC, "another")),
    post(bridge, fields, { "x-twilio-signature": "é".repeat(28) }),
    post(bridge, fields, { ...signed(fields), "x-twilio-webhooks-signature-settings": "algorithm=MD5" }),
    ...["whatsapp:+155555501001", "+15555550100", ""].map((sender) => post(bridge, message("help", sender))),
  ]);
  expect(refused.map(({ status }) => status)).toEqual(refused.map(() => 403));
});

test("bodies are bounded, with a length or without, and only the one route takes them", async () => {
  using scanned = new ScannedStore();
  await using bridge = await start(scanned);
  const big = `Body=${"x".repeat(70_000)}`;
  const chunked = new ReadableStream({ pull: (out) => void [out.enqueue(Buffer.from(big)), out.close()] });
  for (const body of [big, chunked]) {
    expect((await fetch(bridge.url + ROUTE, { method: "POST", headers: FORM, body })).status).toBe(413);
  }
  expect((await fetch(bridge.url + ROUTE, { method: "POST", body: "{}" })).status).toBe(400);
  expect((await fetch(bridge.url + ROUTE)).status).toBe(405);
  expect((await fetch(`${bridge.url}/other`)).status).toBe(404);
});

test("a replay learns nothing, even after a restart or with its SID moved", async () => {
  using scanned = new ScannedStore();
  const fields = message("help");
  const { MessageSid, ProfileName: _, ...rest } = fields;
  const moved = { ...rest, MessageSi: `d${MessageSid}ProfileName` };
  for (const first of ["<Message>", "<Response></Response>"]) {
    await using bridge = await start(scanned);
    expect(await (await post(bridge, fields)).text()).toContain(first);
    expect(await (await post(bridge, moved, signed(fields))).text()).toContain("<Response></Response>");
  }
});

test("a sender over the limit waits, and holds up nobody else", async () => {
  using scanned = new ScannedStore();
  await using bridge = await start(scanned);
  const responses = await Promise.all(Array.from({ length: 121 }, () => post(bridge, message("help"))));
  expect(responses.filter(({ status }) => status === 429).map(({ headers }) => headers.has("retry-after"))).toEqual([
    true,
  ]);
  expect((await post(bridge, message("help", "whatsapp:US.abc123"))).status).toBe(200);
});

test("requests are answered beside a writer, and audited without numbers or text", async () => {
  using scanned = new ScannedStore();
  const bridge = await start(scanned);
  using writer = openStore(scanned.store.path);
  writer.sqlite.run("BEGIN IMMEDIATE");
  await post(bridge, message("check exfil"));
  await post(bridge, message("my private words"));
  await post(bridge, message("help", "whatsapp:+15555550199"));
  await post(bridge, message("help"), {});
  writer.sqlite.run("COMMIT");
  await bridge.stop();
  expect(
    await readLatestAccess(sqliteDriver(scanned.store), { limit: 10 }).then(({ entries }) => entries),
  ).toMatchObject([
    { actor: "whatsapp:…0100", status: 200, subject: expect.stringMatching(/^check exfil #\w{16}$/) },
    { actor: "whatsapp:…0100", status: 200, subject: expect.stringMatching(/^help #\w{16}$/) },
    { actor: null, status: 403, subject: "sender whatsapp:…0199" },
    { actor: null, status: 403, code: "unauthenticated" },
  ]);
});

test("a store that cannot be read is not reported as all clear", async () => {
  using scanned = new ScannedStore();
  await using bridge = await start(scanned);
  scanned.store.sqlite.run("DROP TABLE finding_rules");
  expect(await (await post(bridge, message("check both"))).text()).toContain("nothing was checked");
  expect(bridge.warnings).toEqual([expect.stringContaining("Cannot answer")]);
});

test("an empty allowlist admits no one, and says what to set", async () => {
  using scanned = new ScannedStore();
  await using bridge = await start(scanned, { SECOPS_CHAT_ALLOWED_SENDERS: " , " });
  const response = await post(bridge, message("help"));
  const advice = expect.stringContaining("Set SECOPS_CHAT_ALLOWED_SENDERS");
  expect([response.status, await response.text(), ...bridge.warnings]).toEqual([403, advice, advice]);
});

test.each([
  ["SECOPS_CHAT_AUTH_TOKEN", ""],
  ["SECOPS_BRIDGE_PUBLIC_URL", ""],
  ["SECOPS_BRIDGE_PUBLIC_URL", "soc.example"],
  ["SECOPS_CHAT_ALLOWED_SENDERS", "*"],
])("%s=%j stops start-up", async (name, value) => {
  using scanned = new ScannedStore();
  await expect(start(scanned, { [name]: value, SECOPS_ALLOW_UNSIGNED: "true" })).rejects.toThrow(name);
});

test("unsigned mode warns, and keeps to loopback", async () => {
  using scanned = new ScannedStore();
  const env = { SECOPS_ALLOW_UNSIGNED: "1", SECOPS_CHAT_AUTH_TOKEN: "" };
  await expect(start(scanned, env, "0.0.0.0")).rejects.toThrow("loopback only");
  await using bridge = await start(scanned, env);
  expect(bridge.warnings).toEqual([expect.stringContaining("NOT CHECKED")]);
  expect(await (await post(bridge, { Body: "help" }, {})).text()).toContain("check malware");
  expect((await post(bridge, { Body: "help" }, { host: "rebound.example" })).status).toBe(400);
});
