import { expect, test } from "bun:test";
import type { Environment } from "../../src/base/settings/mod.ts";
import { deliverAll } from "../../src/delivery/mod.ts";
import { inertLine, webhookOf } from "../../src/delivery/webhook/mod.ts";
import { setDisposition } from "../../src/findings/mod.ts";
import { Scene } from "./siem-scene.ts";

const PATH = "/hook/quite-a-private-path";

async function deliver(scene: Scene, env: Environment = {}): Promise<string[]> {
  const warnings: string[] = [];
  const config = scene.config({ SECOPS_NOTIFY_URL: scene.origin + PATH, ...env });
  await deliverAll(scene.store, config, { force: true, warn: (message) => warnings.push(message) });
  return warnings;
}

test("history and a burst are one digest each, and any other alert goes once", async () => {
  using scene = new Scene();
  scene.open(3);
  await deliver(scene);
  const ids = [scene.open(), scene.open(1, "Worse", "CRITICAL")];
  scene.open(1, "No alert", "MEDIUM");
  setDisposition(scene.store, [scene.open()], { to: "false_positive", actor: "analyst" });
  await Promise.all([deliver(scene), deliver(scene)]);
  scene.open(40);
  await deliver(scene);
  await deliver(scene);
  expect(scene.bodies()).toMatchObject([
    { type: "digest", total: 3 },
    { type: "alert", finding: ids[0], text: expect.stringContaining(`HIGH ${ids[0]} Key sent`) },
    { type: "alert", finding: ids[1], severity: "CRITICAL" },
    { type: "digest", total: 40, text: expect.stringContaining("and 37 more") },
  ]);
});

test("a failure keeps the alert, and the URL is in no warning, message or table", async () => {
  using scene = new Scene();
  scene.open(1, `Posted to ${scene.origin}${PATH}`);
  scene.script.push(() => new Response(`No hook at ${PATH}`, { status: 404 }));
  const warnings = await deliver(scene);
  expect(warnings).toEqual([expect.stringContaining("(1 waiting): HTTP 404")]);
  const stored = JSON.stringify(scene.store.sqlite.query("SELECT * FROM destinations").all());
  scene.script.push(() => new Response("", { status: 503 }));
  scene.usual = () => new Response(null, { status: 204 });
  expect(await deliver(scene)).toEqual([]);
  await deliver(scene);
  expect(scene.requests).toHaveLength(3);
  warnings.push(...(await deliver(scene, { SECOPS_NOTIFY_URL: `example.com${PATH}` })));
  expect(warnings[1]).toContain("Cannot use SECOPS_NOTIFY_URL");
  expect([warnings, stored, scene.requests[2]?.body].join()).not.toContain("private");
});

test("each service gets its own shape", async () => {
  using scene = new Scene();
  for (const format of ["Slack", "discord", "ntfy"]) {
    scene.open(1, "@everyone <!channel>");
    const SECOPS_NOTIFY_URL = scene.origin.replace("//", "//user:p%40ss@");
    await deliver(scene, { SECOPS_NOTIFY_FORMAT: format, SECOPS_NOTIFY_URL });
  }
  const [slack, discord, ntfy] = scene.requests;
  const text = expect.stringMatching(/^secops on .* ＠everyone ‹!channel›$/);
  expect(JSON.parse(slack?.body ?? "")).toMatchObject({ text, mrkdwn: false, unfurl_links: false });
  expect(JSON.parse(discord?.body ?? "")).toEqual({ content: text, allowed_mentions: { parse: [] }, flags: 4 });
  expect([ntfy?.body, ntfy?.headers.get("priority")]).toEqual([text, "4"]);
  expect(ntfy?.headers.get("authorization")).toBe(`Basic ${btoa("user:p@ss")}`);
});

test("the host chooses the format", () => {
  const formatOf = (host: string): string | undefined =>
    webhookOf((name) => (name === "SECOPS_NOTIFY_URL" ? `https://${host}/x` : undefined))?.format;
  const hosts = ["hooks.slack.com", "discord.com", "ntfy.sh", "ntfy.example.com", "discord.com.example.com"];
  expect(hosts.map(formatOf)).toEqual(["slack", "discord", "ntfy", "ntfy", "json"]);
});

test("a line cannot mention, format, link or leak", () => {
  const secret = `ghp_${"a1B2c3".repeat(6)}`;
  const hostile = `<@U1> @here\n# **a** __b__ _c_ ~~d~~ ||e|| \`f\` &lt; [g](https://x.example.com) :fire: \u202e ${secret}`;
  expect(inertLine(hostile, 600)).not.toMatch(/[@<>*_~|`&#\n\u202e]|\]\(|https|example\.com|:fire:|a1B2c3a1/);
  expect(inertLine("id_rsa read at 09:15:00", 600)).toBe("id_rsa read at 09:15:00");
  expect(inertLine("word ".repeat(500), 600)).toHaveLength(600);
});
