import { expect, test } from "bun:test";
import type { Environment } from "../../src/base/settings/mod.ts";
import { deliverAll } from "../../src/delivery/mod.ts";
import { readWebhookSettings, sanitiseLine } from "../../src/delivery/webhook/mod.ts";
import { setDisposition } from "../../src/findings/mod.ts";
import { DeliveryFixture } from "./fixture.ts";

const PATH = "/hook/quite-a-private-path";

async function deliver(fixture: DeliveryFixture, env: Environment = {}): Promise<string[]> {
  const warnings: string[] = [];
  const config = fixture.config({ SECOPS_NOTIFY_URL: fixture.origin + PATH, ...env });
  await deliverAll(fixture.store, config, { force: true, warn: (message) => warnings.push(message) });
  return warnings;
}

test("old alerts and a burst are each sent as one digest, and any other alert is sent once", async () => {
  using fixture = new DeliveryFixture();
  fixture.addFindings(3);
  await deliver(fixture);
  const ids = [fixture.addFindings(), fixture.addFindings(1, "Worse", "CRITICAL")];
  fixture.addFindings(1, "No alert", "MEDIUM");
  setDisposition(fixture.store, [fixture.addFindings()], { to: "false_positive", actor: "analyst" });
  await Promise.all([deliver(fixture), deliver(fixture)]);
  fixture.addFindings(40);
  await deliver(fixture);
  await deliver(fixture);
  expect(fixture.bodies()).toMatchObject([
    { type: "digest", total: 3 },
    { type: "alert", finding: ids[0], text: expect.stringContaining(`HIGH ${ids[0]} Key sent`) },
    { type: "alert", finding: ids[1], severity: "CRITICAL" },
    { type: "digest", total: 40, text: expect.stringContaining("and 37 more") },
  ]);
});

test("a failure keeps the alert, and the URL is in no warning, message or table", async () => {
  using fixture = new DeliveryFixture();
  fixture.addFindings(1, `Posted to ${fixture.origin}${PATH}`);
  fixture.queuedResponders.push(() => new Response(`No hook at ${PATH}`, { status: 404 }));
  const warnings = await deliver(fixture);
  expect(warnings).toEqual([expect.stringContaining("(1 waiting): HTTP 404")]);
  const stored = JSON.stringify(fixture.store.sqlite.query("SELECT * FROM destinations").all());
  fixture.queuedResponders.push(() => new Response("", { status: 503 }));
  fixture.defaultResponder = () => new Response(null, { status: 204 });
  expect(await deliver(fixture)).toEqual([]);
  await deliver(fixture);
  expect(fixture.requests).toHaveLength(3);
  warnings.push(...(await deliver(fixture, { SECOPS_NOTIFY_URL: `example.com${PATH}` })));
  expect(warnings[1]).toContain("Cannot use SECOPS_NOTIFY_URL");
  expect([warnings, stored, fixture.requests[2]?.body].join()).not.toContain("private");
});

test("each service gets its own request format", async () => {
  using fixture = new DeliveryFixture();
  for (const format of ["Slack", "discord", "ntfy"]) {
    fixture.addFindings(1, "@everyone <!channel>");
    const SECOPS_NOTIFY_URL = fixture.origin.replace("//", "//user:p%40ss@");
    await deliver(fixture, { SECOPS_NOTIFY_FORMAT: format, SECOPS_NOTIFY_URL });
  }
  const [slack, discord, ntfy] = fixture.requests;
  const text = expect.stringMatching(/^secops on .* ＠everyone ‹!channel›$/);
  expect(JSON.parse(slack?.body ?? "")).toMatchObject({ text, mrkdwn: false, unfurl_links: false });
  expect(JSON.parse(discord?.body ?? "")).toEqual({ content: text, allowed_mentions: { parse: [] }, flags: 4 });
  expect([ntfy?.body, ntfy?.headers.get("priority")]).toEqual([text, "4"]);
  expect(ntfy?.headers.get("authorization")).toBe(`Basic ${btoa("user:p@ss")}`);
});

test.each([
  ["discord", "", "?wait=true"],
  ["discord", "?thread_id=42", "?thread_id=42&wait=true"],
  ["discord", "?wait=false&thread_id=42&wait=0", "?wait=true&thread_id=42"],
  ["json", "?to=a%20b", "?to=a%20b"],
])("only Discord is asked to confirm, and a failure keeps the alert: %s %s", async (format, typed, sent) => {
  using fixture = new DeliveryFixture();
  const env = { SECOPS_NOTIFY_FORMAT: format, SECOPS_NOTIFY_URL: fixture.origin + PATH + typed };
  fixture.addFindings();
  fixture.queuedResponders.push(() => Response.json({ message: "Unknown Channel" }, { status: 400 }));
  expect(await deliver(fixture, env)).toEqual([expect.stringContaining("(1 waiting): HTTP 400")]);
  expect(await deliver(fixture, env)).toEqual([]);
  await deliver(fixture, env);
  expect(fixture.requests.map(({ path, query }) => path + query)).toEqual([PATH + sent, PATH + sent]);
});

test("the host chooses the format", () => {
  const formatForHost = (host: string): string | undefined =>
    readWebhookSettings((name) => (name === "SECOPS_NOTIFY_URL" ? `https://${host}/x` : undefined))?.format;
  const hosts = ["hooks.slack.com", "discord.com", "ntfy.sh", "ntfy.example.com", "discord.com.example.com"];
  expect(hosts.map(formatForHost)).toEqual(["slack", "discord", "ntfy", "ntfy", "json"]);
});

test("a line cannot mention, format, link or leak", () => {
  const secret = `ghp_${"a1B2c3".repeat(6)}`;
  const hostile = `<@U1> @here\n# **a** __b__ _c_ ~~d~~ ||e|| \`f\` &lt; [g](https://x.example.com) :fire: \u202e ${secret}`;
  expect(sanitiseLine(hostile, 600)).not.toMatch(/[@<>*_~|`&#\n\u202e]|\]\(|https|example\.com|:fire:|a1B2c3a1/);
  expect(sanitiseLine("id_rsa read at 09:15:00", 600)).toBe("id_rsa read at 09:15:00");
  expect(sanitiseLine("word ".repeat(500), 600)).toHaveLength(600);
});
